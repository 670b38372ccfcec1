"""Makes data sets of puzzles."""

from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import LARGEST_U64, optional_whole, whole
from ._arrays import allocate, fill
from ._run import Progress, Results, Run

LARGEST_PUZZLE = 1000


class Puzzles(NamedTuple):
    """What `puzzles` makes. Each array has a row for each puzzle."""

    puzzles: NDArray[np.int32]
    """The clue's column in each row of the board, or -1 where there is none."""
    solutions: NDArray[np.int32]
    """The solution that the puzzle was made from."""
    counts: NDArray[np.int32]
    """How many solutions the puzzle has, but at most 1,000."""


def puzzles(
    n: int,
    count: int,
    seed: int | None = None,
    clues: int | None = None,
    *,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> Puzzles:
    """Random puzzles, each with exactly one solution and no needless clue, for n up to 1,000.

    >>> made = puzzles(10, 3, seed=1)
    >>> made.puzzles.shape, made.counts.tolist()
    ((3, 10), [1, 1, 1])

    With `clues`, each keeps exactly that many queens instead, and may have several solutions. The same arguments and
    seed give the same puzzles as the program `nqueens puzzle`. A size with no solution raises `ValueError`.
    `help(nqueens)` explains the other arguments.
    """
    run = Run(threads, time_limit, progress)
    n, count = whole("n", n, LARGEST_PUZZLE), whole("count", count, LARGEST_U64)
    seed, clues = optional_whole("seed", seed, LARGEST_U64), optional_whole("clues", clues, n)
    records = allocate(count, 2 * n + 1, np.int32, "make fewer at a time, with several seeds")
    with closing(Results(_native.puzzles(n, count, seed, clues, run.threads), run)) as results:
        records = fill(records, results)
    return Puzzles(records[:, :n], records[:, n:-1], records[:, -1])
