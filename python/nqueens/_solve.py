"""Counts the solutions, or finds one."""

from os import PathLike
from typing import overload

from . import _native
from ._arguments import LARGEST_U128, Shard, Squares, shard_name, whole
from ._board import Board, Puzzle, puzzle, wrap
from ._run import Progress, Run

Path = str | PathLike[str]


@overload
def count(
    n: Puzzle,
    unique: bool = ...,
    *,
    queens: Squares = ...,
    blocked: Squares = ...,
    limit: int | None = ...,
    ledger: Path | None = ...,
    shard: None = ...,
    reuse: Path | None = ...,
    threads: int | None = ...,
    time_limit: float | None = ...,
    progress: Progress = ...,
) -> int: ...
@overload
def count(
    n: Puzzle,
    unique: bool = ...,
    *,
    queens: Squares = ...,
    blocked: Squares = ...,
    ledger: Path,
    shard: str | tuple[int, int],
    reuse: Path | None = ...,
    threads: int | None = ...,
    time_limit: float | None = ...,
    progress: Progress = ...,
) -> None: ...
def count(
    n: Puzzle,
    unique: bool = False,
    *,
    queens: Squares = None,
    blocked: Squares = None,
    limit: int | None = None,
    ledger: Path | None = None,
    shard: Shard = None,
    reuse: Path | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> int | None:
    """The number of solutions, for n up to 32.

    >>> count(8), count(8, unique=True), count(8, queens=["b4", "d5"])
    (92, 12, 2)

    With `unique`, solutions that differ by a rotation or a reflection count as one.

    The count stops at a `limit`, so 2 tells a puzzle with one solution from one with none or several. That works for n
    up to 1,000, and not with `unique` or the arguments below.

    A `ledger` is a file that records finished work, so that the same call resumes after an interruption. With
    `shard=(3, 8)`, only the third of eight parts is done, into the ledger, and the result is None. `reuse` names a
    folder of ledgers whose work need not be done again, so it adds the shards up.

    `help(nqueens)` explains the other arguments.
    """
    run = Run(threads, time_limit, progress)
    board, part = puzzle(n, queens, blocked), shard_name(shard)
    if limit is not None:
        if unique or (ledger, part, reuse) != (None, None, None):
            raise ValueError("limit does not go with unique, ledger, shard or reuse")
        return run.only_result(_native.count_up_to(board, whole("limit", limit, LARGEST_U128, least=1), run.threads))
    total = run.only_result(_native.count(board, unique, ledger, part, reuse, run.threads))
    if total is None and part is None:
        raise ValueError(f"{ledger} is the ledger of a shard, which is done but has no total; add shards up by reuse=")
    return total


def find(
    n: Puzzle, *, queens: Squares = None, blocked: Squares = None, time_limit: float | None = None
) -> Board | None:
    """One solution, the same every time, or None if there is none.

    >>> find(4)
    Board([1, 3, 0, 2])

    An empty board may have any size up to 10,000,000, and a puzzle up to 1,000. The search takes one thread, and
    cannot tell its progress. `help(nqueens)` explains the arguments.
    """
    run = Run(None, time_limit, None)
    solution = run.only_result(_native.find(puzzle(n, queens, blocked)))
    return None if solution is None else wrap(solution)
