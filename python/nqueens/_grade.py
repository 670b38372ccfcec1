"""Says of given boards whether they are solutions, and where they stand in the list."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Squares, whole
from ._board import Board, puzzle
from ._run import Progress, Run
from ._stack import Boards, Stack

LARGEST_LISTED = 32


def check(
    boards: Boards,
    *,
    puzzles: Boards | None = None,
    queens: Squares = None,
    blocked: Squares = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> NDArray[np.bool_]:
    """For each board, whether it is a solution, with these `queens` and off these `blocked` squares.

    >>> check([[1, 3, 0, 2], [0, 1, 2, 3]])
    array([ True, False])
    >>> check([[1, 3, 0, 2], [2, 0, 3, 1]], puzzles=[[1, -1, -1, -1], [1, -1, -1, -1]])
    array([ True, False])

    `boards` is an array of columns, of shape (boards, n); or of 0 and 1, of shape (boards, n, n) or (boards, n * n); or
    a list of anything that `Board` takes; or the text or bytes of a file. All have one size. One board gives an array
    of one verdict. An answer in text that stands beside its puzzle is held to that.

    `puzzles` has a puzzle for each board, in any of those forms, which that board must solve.

    `Board(board).flaw` says what is wrong with a board. `help(nqueens)` explains the other arguments.
    """
    run, answers = Run(threads, time_limit, progress), Stack(boards)
    own = None if puzzles is None else Stack(puzzles, are_puzzles=True)
    if own is not None and (len(own), own.size) != (len(answers), answers.size):
        raise ValueError(
            f"there are {len(answers)} boards of size {answers.size}, but {len(own)} puzzles of size {own.size}"
        )
    verdicts = np.empty(len(answers), np.bool_)
    if len(answers):
        common, length = puzzle(answers.size, queens, blocked), min(answers.part_length, (own or answers).part_length)

        def check_from(start: int) -> int:
            rows = slice(start, start + length)
            # The -1 of an empty row wraps round to a column that is off the board.
            columns = answers.columns(rows).astype(np.uint32)
            verdicts[rows] = _native.check(common, columns)
            if own is not None:
                verdicts[rows] &= _fit(columns, own.part(rows))
            return start + len(columns)

        starts, workers = range(0, len(answers), length), run.threads or os.cpu_count() or 1
        with ThreadPoolExecutor(workers) as pool:
            # In waves, since merely queueing all the parts of a huge array takes seconds.
            for first in range(0, len(starts), workers):
                end = max(pool.map(check_from, starts[first : first + workers]))
                run.check_time()
                run.advance(end / len(answers))
    run.advance(1)
    return verdicts


def _fit(columns: NDArray[np.uint32], puzzles: NDArray[np.int64] | list[Board]) -> NDArray[np.bool_]:
    """Whether each solution has the queens of its own puzzle, and none on the blocked squares."""
    if isinstance(puzzles, np.ndarray):
        return np.asarray(((puzzles < 0) | (puzzles == columns)).all(axis=1))
    pairs = zip(puzzles, columns, strict=True)
    return np.concatenate([_native.check(own._native, board[np.newaxis]) for own, board in pairs])


def rank(
    boards: Boards,
    unique: bool = False,
    *,
    queens: Squares = None,
    blocked: Squares = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> NDArray[np.int64]:
    """For each board, its position from 0 among the `solutions` with the same `unique`, `queens` and `blocked`.

    >>> rank([[2, 0, 3, 1], [1, 3, 0, 2]])
    array([1, 0])

    `boards` is as for `check`, up to size 32. A board that is not in that list raises `ValueError`. It counts the
    boards before each one, so it is much quicker to rank many in one call. `help(nqueens)` explains the other
    arguments.
    """
    run, stack = Run(threads, time_limit, progress), Stack(boards)
    if len(stack) == 0:
        run.advance(1)
        return np.empty(0, np.int64)
    wanted = puzzle(whole("the size of a board to rank", stack.size, LARGEST_LISTED), queens, blocked)
    array = stack.columns(slice(None))
    if array.min() < 0:
        raise ValueError(f"board {array.min(axis=1).argmin()} has no position: it is no solution")
    positions = run.only_result(_native.rank(wanted, unique, array.astype(np.uint8), run.threads))
    assert positions is not None, "a ranking that does not raise has a result"
    return positions
