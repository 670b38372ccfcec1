"""Hands over many solutions: all of them, a part of their list, or a random sample."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import LARGEST_U64, Shard, Squares, optional_whole, shard_name, whole
from ._board import Puzzle, puzzle
from ._run import Progress, Results, Run

LARGEST_SKIP = 2**128 - 1
LARGEST_SAMPLED = 10_000
# Below this size a count is quicker than a guess at it.
SMALLEST_GUESSED = 17
# Only Linux reports its free memory. Elsewhere, what is less than this is left to the allocator to refuse.
ASSUMED_MEMORY = 1 << 40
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
    pieces of the list, and `skip` and `limit` apply within that. `time_limit` runs from this call.
    """
    board, run = puzzle(n, queens, blocked), Run(threads, time_limit, progress)
    skip, limit = whole("skip", skip, LARGEST_SKIP), optional_whole("limit", limit, LARGEST_U64)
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
    wherever it is cheap. A board with no solution raises `ValueError`. `help(nqueens)` explains the other arguments.
    """
    board, run = puzzle(n, queens, blocked), Run(threads, time_limit, progress)
    size = whole("n", board.size, LARGEST_SAMPLED)
    count, seed = whole("count", count, LARGEST_U64), optional_whole("seed", seed, LARGEST_U64)
    array = _allocate(count, size, np.uint8 if size <= 256 else np.uint16, "draw fewer at a time, with several seeds")
    with closing(Results(_native.sample(board, count, seed, method, run.threads), run)) as results:
        return _fill(array, results)


def _collect(
    board: _native.Board, skip: int, limit: int | None, unique: bool, run: Run, extra_bytes: int = 0
) -> NDArray[np.uint8]:
    """The boards of a list in one array. Each must leave room for `extra_bytes` that the caller will need."""
    skip, limit = whole("skip", skip, LARGEST_SKIP), optional_whole("limit", limit, LARGEST_U64)
    listing = _native.Listing(board, unique, None, skip, limit)
    room = _available_memory() // max(board.size + extra_bytes, 1)
    length = limit if limit is not None and limit <= room else _length_up_to(room + 1, board, skip, unique, run)
    if length > room:
        raise MemoryError(f"there are more boards than the {room:,} that fit in memory; {TAKE_BATCHES}")
    array = _allocate(length, board.size, np.uint8, TAKE_BATCHES)
    with closing(Results(listing.boards(run.threads), run)) as results:
        return _fill(array, results)


def _length_up_to(most: int, board: _native.Board, skip: int, unique: bool, run: Run) -> int:
    """The number of boards after the skip, but no more than `most`. A count far above that could take years."""
    class_size = 8 if unique else 1
    if board.size >= SMALLEST_GUESSED and _native.fewest_solutions(board) / class_size - skip >= most:
        return most
    counting = _native.Listing(board, unique, None, skip, most).count(run.threads)
    return run.only_result(counting, shows_progress=False) or 0


def _available_memory() -> int:
    available = _native.available_memory()
    return ASSUMED_MEMORY if available is None else available


def _allocate(length: int, n: int, dtype: type[np.unsignedinteger[Any]], advice: str) -> NDArray[Any]:
    refusal = MemoryError(f"{length:,} boards of size {n} do not fit in memory; {advice}")
    if length * max(n, 1) * np.dtype(dtype).itemsize > _available_memory():
        raise refusal
    try:
        return np.empty((length, n), dtype)
    except MemoryError:
        raise refusal from None


def _fill(array: NDArray[Any], results: Iterator[NDArray[Any]]) -> NDArray[Any]:
    """Copies the boards into the array, and cuts off what they leave empty."""
    n, filled = array.shape[1], 0
    for columns in results:
        boards = columns.reshape(-1, n)
        array[filled : filled + len(boards)] = boards
        filled += len(boards)
    return array if filled == len(array) else array[:filled].copy()
