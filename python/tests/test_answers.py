"""What the functions return, against a plain solver and the program."""

import io
import itertools
import json
import os
import pickle
import subprocess

import numpy as np
import pytest

import nqueens
from nqueens import Board


def plain(n, queens=(), blocked=()):
    def is_solution(board):
        return len({r + c for r, c in enumerate(board)}) == len({r - c for r, c in enumerate(board)}) == n

    def fits(board):
        return all(board[r] == c for r, c in queens) and not any(board[r] == c for r, c in blocked)

    return [list(board) for board in itertools.permutations(range(n)) if n and is_solution(board) and fits(board)]


PUZZLES = [{}, {"queens": [(0, 1)]}, {"blocked": [(3, 0), (0, 3), (2, 2)]}, {"queens": [(0, 0), (1, 1)]}]


@pytest.mark.parametrize("puzzle", PUZZLES)
@pytest.mark.parametrize("n", [4, 6, 7, 8])
def test_every_function_agrees_with_a_plain_solver(n, puzzle):
    expected = plain(n, **puzzle)
    array = nqueens.solutions(n, **puzzle)
    assert (array.tolist(), array.shape, array.dtype) == (expected, (len(expected), n), np.uint8)
    assert nqueens.count(n, **puzzle) == nqueens.count(Board(n, **puzzle), threads=2) == len(expected)
    assert [board for batch in nqueens.batches(n, **puzzle) for board in batch.tolist()] == expected
    assert nqueens.solve_n_queens(n, **puzzle) == [str(Board(board)).split() for board in expected]
    assert nqueens.rank(array[::-1], **puzzle).tolist() == list(reversed(range(len(expected))))
    found = nqueens.find(n, **puzzle)
    assert found.columns.tolist() in expected if expected else found is None
    every = [list(board) for board in itertools.permutations(range(n))]
    assert list(itertools.compress(every, nqueens.check(every, **puzzle))) == expected


def test_the_smallest_boards():
    assert [nqueens.solve_n_queens(n) for n in range(4)] == [[], [["Q"]], [], []]
    assert [nqueens.solutions(n).shape for n in range(4)] == [(0, 0), (1, 1), (0, 2), (0, 3)]
    assert (nqueens.count(0), nqueens.find(3), list(nqueens.batches(0))) == (0, None, [])
    assert nqueens.check([]).shape == nqueens.rank([]).shape == (0,)


def test_parts_of_a_list():
    whole = nqueens.solutions(13)
    assert whole.shape == (73712, 13)
    for skip, limit in [(0, 0), (5, 3), (70000, None), (73710, 10), (2**100, None), (0, 2**64 - 1)]:
        assert np.array_equal(nqueens.solutions(13, skip, limit), whole[skip:][:limit])
    pieces = [batch for piece in range(1, 6) for batch in nqueens.batches(13, shard=(piece, 5))]
    assert np.array_equal(np.concatenate(pieces), whole)
    assert nqueens.check(next(nqueens.batches(24))).all()
    assert nqueens.solutions(24, limit=2).shape == (2, 24)


def test_unique_boards():
    firsts = nqueens.solutions(8, unique=True)
    assert len(firsts) == nqueens.count(8, unique=True) == 12
    assert nqueens.rank(firsts, unique=True).tolist() == list(range(12))


def test_a_count_resumes_and_shards_add_up(tmp_path):
    assert [nqueens.count(14, ledger=tmp_path / f"{i}.ledger", shard=(i, 2)) for i in (1, 2)] == [None, None]
    assert nqueens.count(14, reuse=tmp_path) == 365596
    with pytest.raises(ValueError, match="ledger of a shard"):
        nqueens.count(14, ledger=tmp_path / "1.ledger")
    with pytest.raises(ValueError, match=r"1\.ledger"):
        nqueens.count(13, ledger=str(tmp_path / "1.ledger"))
    assert nqueens.count(14, ledger=tmp_path / "new" / "ledger") == 365596


@pytest.mark.skipif("NQUEENS" not in os.environ, reason="NQUEENS does not name the program")
@pytest.mark.parametrize(
    ("n", "count", "arguments", "flags"),
    [
        (10, 20000, {}, ""),
        (12, 50, {"method": "walk", "queens": "b4"}, "--method walk --queen b4"),
        (256, 2, {}, ""),
        (257, 2, {}, ""),
    ],
)
def test_a_sample_is_that_of_the_program(n, count, arguments, flags):
    command = [os.environ["NQUEENS"], *f"sample {n} --count {count} --seed 7 --format npy {flags}".split()]
    expected = np.load(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    drawn = nqueens.sample(n, count, seed=7, **arguments)
    assert drawn.dtype == expected.dtype
    assert np.array_equal(drawn, expected)


@pytest.mark.skipif("NQUEENS" not in os.environ, reason="NQUEENS does not name the program")
@pytest.mark.parametrize(("clues", "flags"), [(None, ""), (2, "--clues 2")])
def test_puzzles_are_those_of_the_program(clues, flags):
    command = [os.environ["NQUEENS"], *f"puzzle 9 --count 4000 --seed 7 --format jsonl {flags}".split()]
    rows = [json.loads(line) for line in subprocess.run(command, capture_output=True, check=True).stdout.splitlines()]
    expected = [[row["puzzle"], row["solution"], int(row["solutions"])] for row in rows]
    made = nqueens.puzzles(9, 4000, seed=7, clues=clues)
    assert [list(row) for row in zip(*(array.tolist() for array in made), strict=True)] == expected


def test_a_count_stops_at_its_limit():
    assert [nqueens.count(8, queens="a1", limit=limit) for limit in (2, 4, 9)] == [2, 4, 4]
    assert nqueens.count(100, queens="a1", limit=2) == 2


def as_matrices(columns):
    return columns[:, :, np.newaxis] == np.arange(columns.shape[1])


FORMS = {
    "columns": lambda columns: columns,
    "lists": lambda columns: columns.tolist(),
    "booleans": as_matrices,
    "floats": lambda columns: np.asfortranarray(as_matrices(columns), np.float32),
    "nested lists": lambda columns: as_matrices(columns).astype(int).tolist(),
    "flat": lambda columns: as_matrices(columns).reshape(len(columns), -1).astype(np.uint8),
    "boards": lambda columns: [Board(row) for row in columns],
    "texts": lambda columns: [str(Board(row)) for row in columns],
    "one text": lambda columns: "\n\n".join(str(Board(row)) for row in columns),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_board_is_held_to_its_own_puzzle(form):
    made = nqueens.puzzles(8, 3000, seed=1, clues=2)
    answers = np.roll(made.solutions, 1, axis=0)
    answers[::2] = made.solutions[::2]
    answers[::7, 3] = answers[::7, 4]
    solutions = plain(8)
    expected = [
        answer in solutions and all(clue in (-1, column) for clue, column in zip(puzzle, answer, strict=True))
        for puzzle, answer in zip(made.puzzles.tolist(), answers.tolist(), strict=True)
    ]
    assert 1000 < sum(expected) < 2000
    assert nqueens.check(FORMS[form](answers), puzzles=made.puzzles).tolist() == expected
    assert nqueens.check(answers, puzzles=FORMS[form](made.puzzles)).tolist() == expected


def test_blocked_squares_and_crowded_rows_count_against_a_board():
    board = np.array([[1, 3, 0, 2]])
    assert nqueens.check([board[0]] * 2, puzzles=[Board(4, blocked="b4"), Board(4, blocked="a4")]).tolist() == [
        False,
        True,
    ]
    crowded = as_matrices(board)
    assert nqueens.check(crowded[0]).tolist() == [True]
    crowded[0, 0, 3] = True
    assert nqueens.check(crowded).tolist() == nqueens.check(board, puzzles=crowded).tolist() == [False]


def test_an_answer_in_text_is_held_to_the_puzzle_beside_it():
    table = "puzzle,solution\n1 -1 -1 -1,1 3 0 2\n1 -1 -1 -1,2 0 3 1\n"
    assert nqueens.check(table).tolist() == [True, False]


def test_samples_without_a_seed_differ():
    assert not np.array_equal(nqueens.sample(10, 50), nqueens.sample(10, 50))


def test_a_board_is_the_same_from_every_source():
    board = Board([1, 3, 0, 2])
    grid = [".Q..", "...Q", "Q...", "..Q."]
    matrix = np.array([[mark == "Q" for mark in row] for row in grid])
    texts = ["\r\n".join(grid), "\n".join(grid).encode("utf-16"), "[2, 4, 1, 3]", "b4 d3 a2 c1"]
    sources = [grid, matrix, matrix.astype(int).tolist(), np.array([1.0, 3, 0, 2]), board, *texts]
    assert {Board(source) for source in sources} == {board, eval(repr(board))}
    assert nqueens.check(sources).all()
    assert nqueens.check(np.array([matrix, ~matrix])).tolist() == [True, False]
    assert nqueens.rank(board).tolist() == nqueens.rank([1, 3, 0, 2]).tolist() == [0]


def test_a_puzzle_keeps_its_squares():
    puzzle = Board(".Q..\n....\n*...\n....", marks={"*": "blocked"})
    assert puzzle == Board([1, -1, -1, -1], blocked="a2") == pickle.loads(pickle.dumps(puzzle)) == eval(repr(puzzle))
    assert (puzzle.size, puzzle.queens, puzzle.blocked) == (4, [(0, 1)], [(2, 0)])
    assert (np.asarray(puzzle).tolist(), puzzle.flaw) == ([1, -1, -1, -1], "row 1 is empty: it has no queen")
    assert nqueens.check([puzzle.columns]).tolist() == [False]


def test_a_board_draws_itself_unless_it_is_too_large():
    assert Board(8, queens=["a1", "h8"])._repr_svg_().count('class="attack"') == 1
    assert Board(1_000_000)._repr_svg_() is None
    assert str(Board(1_000_000)) == "Board(1000000)"
