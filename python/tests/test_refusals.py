"""Bad input raises an exception that names the cause."""

import numpy as np
import pytest

from nqueens import Board, batches, check, count, find, puzzles, rank, sample, solutions, solve_n_queens


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: count(-1), ValueError, "n must be from 0"),
        (lambda: count(2**70), ValueError, "n must be from 0"),
        (lambda: count(33), ValueError, "limit is 32"),
        (lambda: count("8"), TypeError, "n must be an integer"),
        (lambda: count(8.0), TypeError, "n must be an integer"),
        (lambda: count(True), TypeError, "n must be an integer"),
        (lambda: count(8, queens=["z9"]), ValueError, "off the 8 x 8 board"),
        (lambda: count(8, queens=(0, 1)), TypeError, "queens holds 0"),
        (lambda: count(8, blocked=[(0, -1)]), ValueError, "row or column in blocked"),
        (lambda: count(8, unique=True, queens="a1"), ValueError, "empty"),
        (lambda: count(8, threads=0), ValueError, "threads must be from 1"),
        (lambda: count(8, time_limit=float("nan")), ValueError, "time_limit"),
        (lambda: count(8, time_limit="1h"), TypeError, "time_limit"),
        (lambda: count(8, progress=True), TypeError, "progress must be a function"),
        (lambda: count(14, shard=(1, 2)), ValueError, "needs a ledger"),
        (lambda: batches(14, shard="0/2"), ValueError, "no shard 0/2"),
        (lambda: batches(33), ValueError, "limit is 32"),
        (lambda: solutions(10_000_000), ValueError, "limit is 32"),
        (lambda: solutions(8, skip=-1), ValueError, "skip must be from 0"),
        (lambda: find(1001, queens="a1"), ValueError, "1,?000"),
        (lambda: sample(3, 1), ValueError, "no solution"),
        (lambda: sample(10_001, 1), ValueError, "10000"),
        (lambda: sample(8, 1, method="fair"), ValueError, "exact"),
        (lambda: check([[2, 4, 1, 3]]), ValueError, "columns count from 0"),
        (lambda: check([[1, 3, 0, 2], [0]]), ValueError, "sizes 1 and 4"),
        (lambda: check([[1.5, 3, 0, 2]]), ValueError, "whole numbers"),
        (lambda: check(np.ones((4, 4))), ValueError, r"Board\(matrix\)"),
        (lambda: check(np.full((2, 4, 4), 2)), ValueError, "matrices of 0 and 1"),
        (lambda: check([[1, 3, 0, 2]] * 2, puzzles=[1, -1, -1, -1]), ValueError, "2 boards of size 4, but 1 puzzles"),
        (lambda: check("1 3 0 2\n<answer>0 2 1 3</answer>"), ValueError, "line 2"),
        (lambda: count(8, unique=True, limit=2), ValueError, "limit does not go with"),
        (lambda: puzzles(3, 1), ValueError, "no solution"),
        (lambda: puzzles(8, 1, clues=9), ValueError, "clues must be from 0 to 8"),
        (lambda: Board(".X..\n...X\nX...\n..X."), ValueError, "give Board marks="),
        (lambda: check(8), TypeError, "array or a list"),
        (lambda: rank([[1, 3, 0, 2], [0, 1, 2, 3]]), ValueError, "board 1 has no position.*attack"),
        (lambda: rank([[2, 0, 3, 1]], unique=True), ValueError, "first of its class"),
        (lambda: rank([[2, 0, 3, 1]], queens="b4"), ValueError, "does not fit the puzzle"),
        (lambda: rank([[1, 3, 0, -1]]), ValueError, "board 0 has no position"),
        (lambda: Board(".Q..\n....\n*...\n...."), ValueError, "give Board marks="),
        (lambda: Board("1 3 0 2\n2 0 3 1"), ValueError, "second board"),
        (lambda: Board([[1, 3, 0, 2]]), ValueError, "shape"),
        (lambda: Board([1, 3, 0, 2], base=1), TypeError, "only for a board in text"),
        (lambda: Board(None), TypeError, "NoneType"),
        (lambda: Board(4, queens=["a1", "b1"]).columns, ValueError, "row 3 has more than one"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.parametrize("collect", [solutions, solve_n_queens])
@pytest.mark.parametrize(("n", "puzzle"), [(22, {}), (32, {}), (30, {"queens": ["b4"], "blocked": [(0, 0)]})])
def test_boards_that_cannot_fit_are_refused_before_any_work(collect, n, puzzle):
    # A count would meet the time limit first.
    with pytest.raises(MemoryError, match="batches"):
        collect(n, time_limit=60, **puzzle)


def test_a_sample_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match="fewer at a time"):
        sample(100, 10**15)
