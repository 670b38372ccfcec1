"""Says of given boards whether they are solutions, and where they stand in the list."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Squares, columns, whole
from ._board import Board, Source, puzzle
from ._run import Progress, Run

Boards: TypeAlias = Board | str | ArrayLike | Iterable[Source]

LARGEST_LISTED = 32
# They are checked in some hundredths of a second.
QUEENS_AT_A_TIME = 1 << 20


def check(
    boards: Boards,
    *,
    queens: Squares = None,
    blocked: Squares = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> NDArray[np.bool_]:
    """For each board, whether it is a solution, with these `queens` and off these `blocked` squares.

    >>> check([[1, 3, 0, 2], [0, 1, 2, 3]])
    array([ True, False])

    `boards` is an array of shape (boards, n), or a list of anything that `Board` takes, all of one size. One `Board`,
    text or list of columns gives an array of one verdict. `Board(board).flaw` says what is wrong with a board.
    `help(nqueens)` explains the other arguments.
    """
    run, array = Run(threads, time_limit, progress), _as_array(boards)
    verdicts = np.empty(len(array), np.bool_)
    if len(array):
        wanted, length = puzzle(array.shape[1], queens, blocked), max(QUEENS_AT_A_TIME // array.shape[1], 1)

        def check_from(start: int) -> int:
            # The -1 of an empty row wraps round to a column that is off the board.
            part = array[start : start + length].astype(np.int64).astype(np.uint32)
            verdicts[start : start + length] = _native.check(wanted, part)
            return start + len(part)

        pool = ThreadPoolExecutor(run.threads)
        try:
            for end in pool.map(check_from, range(0, len(array), length)):
                run.check_time()
                run.advance(end / len(array))
        finally:
            pool.shutdown(cancel_futures=True)
    run.advance(1)
    return verdicts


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
    run, array = Run(threads, time_limit, progress), _as_array(boards)
    if len(array) == 0:
        run.advance(1)
        return np.empty(0, np.int64)
    wanted = puzzle(whole("the size of a board to rank", array.shape[1], LARGEST_LISTED), queens, blocked)
    if array.min() < 0:
        raise ValueError(f"board {array.min(axis=1).argmin()} has no position: it is no solution")
    positions = run.only_result(_native.rank(wanted, unique, array.astype(np.uint8), run.threads))
    assert positions is not None, "a ranking that does not raise has a result"
    return positions


def _as_array(boards: Boards) -> NDArray[Any]:
    """The boards as columns, in an array of shape (boards, n)."""
    if isinstance(boards, Board | str | bytes):
        return _stack([boards])
    if hasattr(boards, "__array__"):
        array = np.asarray(boards)
    elif isinstance(boards, Iterable):
        items: list[Any] = list(boards)
        if any(isinstance(item, Board | str | bytes) for item in items):
            return _stack(items)
        _demand_one_size(len(item) if hasattr(item, "__len__") else 1 for item in items)
        array = np.asarray(items)
    else:
        raise TypeError(f"boards must be an array or a list of boards, not {type(boards).__name__}")
    if array.ndim == 0:
        raise TypeError("boards must be an array or a list of boards, not one number")
    if len(array) == 0:
        return np.empty((0, 0), np.int64)
    if array.ndim > 2 or array.dtype.kind in "OSU":
        return _stack(array)
    array = np.atleast_2d(array)
    if array.shape[1] == 0:
        raise ValueError("the boards have no rows")
    if array.shape[0] == array.shape[1] > 3 and np.isin(array, (0, 1)).all():
        raise ValueError("a square array of 0 and 1 is no list of boards as columns; for one board, give Board(matrix)")
    return columns(array)


def _stack(sources: Iterable[Any]) -> NDArray[np.int64]:
    """A board that is no solution becomes one without queens, since columns cannot show every flaw."""
    boards = [Board(source) for source in sources]
    _demand_one_size(board.size for board in boards)
    if boards[0].size == 0:
        raise ValueError("the boards have no rows")
    return np.array([board.columns if board.flaw is None else np.full(board.size, -1) for board in boards])


def _demand_one_size(sizes: Iterable[int]) -> None:
    distinct = sorted(set(sizes))
    if len(distinct) > 1:
        raise ValueError(f"the boards must have one size, but have sizes {distinct[0]} and {distinct[-1]}")
