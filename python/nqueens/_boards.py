"""Hands over many solutions: all of them, a part of their list, or a random sample."""

from contextlib import closing
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import LARGEST_U64, LARGEST_U128, Shard, Squares, optional_whole, shard_name, whole
from ._arrays import allocate, fill
from ._board import Puzzle, puzzle
from ._run import Progress, Results, Run

LARGEST_SAMPLED = 10_000
BOARDS_AT_A_TIME = 1 << 16

TAKE_BATCHES = "nqueens.batches gives them a part at a time"


def solutions(
    n: Puzzle,
    skip: int = 0,
    limit: int | None = None,
    unique: bool = False,
    *,
    queens: Squares = None,
    blocked: Squares = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> NDArray[np.uint8]:
    """The solutions in ascending order, as an array of shape (boards, n), for n up to 32.

    >>> solutions(6, skip=1, limit=2)
    array([[2, 5, 1, 4, 0, 3],
           [3, 0, 4, 1, 5, 2]], dtype=uint8)

    The first `skip` boards are left out, and at most `limit` follow. `unique` keeps only the first of the boards that
    differ by a rotation or a reflection. An array that cannot fit raises `MemoryError` before any board is listed;
    `batches` has no such limit. `help(nqueens)` explains the other arguments.
    """
    return _collect(puzzle(n, queens, blocked), skip, limit, unique, Run(threads, time_limit, progress))


def solve_n_queens(
    n: Puzzle,
    *,
    queens: Squares = None,
    blocked: Squares = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> list[list[str]]:
    """Every solution in ascending order, as rows of Q and dots.

    >>> solve_n_queens(4)
    [['.Q..', '...Q', 'Q...', '..Q.'], ['..Q.', 'Q...', '...Q', '.Q..']]

    Boards that cannot fit raise `MemoryError` before any is listed. `help(nqueens)` explains the arguments.
    """
    board, run = puzzle(n, queens, blocked), Run(threads, time_limit, progress)
    size = board.size
    # Each board becomes a list of references to the same few strings.
    columns = _collect(board, 0, None, False, run, extra_bytes=80 + 8 * size)
    rows = np.array(["." * column + "Q" + "." * (size - 1 - column) for column in range(size)], object)
    boards: list[list[str]] = []
    for start in range(0, len(columns), BOARDS_AT_A_TIME):
        run.check_time()
        boards += rows[columns[start : start + BOARDS_AT_A_TIME]].tolist()
    return boards


class Batches(Results[NDArray[np.uint8]]):
    """The iterator of `batches`. Its work stops when it is closed or no longer referenced."""

    def __init__(self, listing: _native.Listing, n: int, run: Run) -> None:
        super().__init__(listing.boards(run.threads), run)
        self._n = n

    def __next__(self) -> NDArray[np.uint8]:
        return super().__next__().reshape(-1, self._n)


def batches(
    n: Puzzle,
    skip: int = 0,
    limit: int | None = None,
    unique: bool = False,
    *,
    shard: Shard = None,
    queens: Squares = None,
    blocked: Squares = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> Batches:
    """The boards of `solutions`, as an iterator of arrays, in bounded memory.

    >>> sum(len(batch) for batch in batches(10))
    724

    The arrays differ in length, and none is empty. With `shard=(3, 8)` they hold only the third of eight contiguous
    parts of the list, and `skip` and `limit` apply within that. `time_limit` runs from this call.
    """
    board, run = puzzle(n, queens, blocked), Run(threads, time_limit, progress)
    skip, limit = whole("skip", skip, LARGEST_U128), optional_whole("limit", limit, LARGEST_U64)
    return Batches(_native.Listing(board, unique, shard_name(shard), skip, limit), board.size, run)


def sample(
    n: Puzzle,
    count: int,
    seed: int | None = None,
    *,
    method: Literal["auto", "exact", "walk"] = "auto",
    queens: Squares = None,
    blocked: Squares = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> NDArray[np.uint8] | NDArray[np.uint16]:
    """Independent random solutions, each equally likely, as an array of shape (count, n).

    >>> sample(100, 3, seed=7).shape
    (3, 100)

    An empty board may have any size up to 10,000, and a puzzle up to 1,000. The type is uint8, or uint16 above n=256.
    The same arguments and seed give the same boards as the program `nqueens sample`, on any machine and in any release.

    The method "exact" is uniform. "walk" serves any size, but is uniform only in the limit. "auto" takes the exact one
    wherever it is cheap, and raises `ValueError` rather than walk on a puzzle with little room. So does a board with no
    solution. `help(nqueens)` explains the other arguments.
    """
    board, run = puzzle(n, queens, blocked), Run(threads, time_limit, progress)
    size = whole("n", board.size, LARGEST_SAMPLED)
    count, seed = whole("count", count, LARGEST_U64), optional_whole("seed", seed, LARGEST_U64)
    array = allocate(count, size, np.uint8 if size <= 256 else np.uint16, "draw fewer at a time, with several seeds")
    with closing(Results(_native.sample(board, count, seed, method, run.threads), run)) as results:
        return fill(array, results)


def _collect(
    board: _native.Board, skip: int, limit: int | None, unique: bool, run: Run, extra_bytes: int = 0
) -> NDArray[np.uint8]:
    """The boards of a list in one array. Each must leave room for `extra_bytes` that the caller will need."""
    skip, limit = whole("skip", skip, LARGEST_U128), optional_whole("limit", limit, LARGEST_U64)
    listing = _native.Listing(board, unique, None, skip, limit)
    try:
        length = run.only_result(listing.capacity(board.size + extra_bytes, run.threads), shows_progress=False)
    except MemoryError as error:
        raise MemoryError(f"{error}; {TAKE_BATCHES}") from None
    array = allocate(length or 0, board.size, np.uint8, TAKE_BATCHES)
    with closing(Results(listing.boards(run.threads), run)) as results:
        return fill(array, results)
