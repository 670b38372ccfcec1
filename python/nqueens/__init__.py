"""Counts, lists, samples and checks the ways to place n non-attacking queens on an n x n board.

>>> import nqueens
>>> nqueens.count(8)
92
>>> nqueens.solutions(4).tolist()
[[1, 3, 0, 2], [2, 0, 3, 1]]

A board in an array is the queen's column in each row. Rows and columns count from 0 at the top left.

The functions share these arguments:

n
    The size of the board, or a `Board` that is a puzzle.
queens, blocked
    Squares that must have a queen, and squares that must not: names such as "b4", or (row, column) pairs.
threads
    How many threads work. The default is all processors.
time_limit
    Seconds after which the call raises `TimeoutError`.
progress
    Is called with the number of percent done since its last call, like `tqdm(total=100).update`.
"""

from importlib.metadata import version

from ._board import Board
from ._boards import batches, sample, solutions, solve_n_queens
from ._grade import check, rank
from ._puzzles import puzzles
from ._solve import count, find

__all__ = ["Board", "batches", "check", "count", "find", "puzzles", "rank", "sample", "solutions", "solve_n_queens"]
__version__ = version("nqueens-rs")
