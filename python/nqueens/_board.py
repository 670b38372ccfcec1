"""A puzzle or a solution."""

from collections.abc import Mapping
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import LARGEST_BOARD, Squares, columns, optional_whole, square_names, whole

LARGEST_GRID = 10_000


class Board:
    """A board with some queens and blocked squares: a puzzle to solve, or an answer to check. It cannot be changed.

    >>> print(Board(4, queens=["b4"], blocked=[(2, 0)]))
    .Q..
    ....
    x...
    ....
    >>> Board([1, 3, 0, 2]) == Board("b4 d3 a2 c1")
    True

    `source` is one of these, and `queens` and `blocked` add to it:

    - a size, for an empty board
    - the queen's column in each row, from 0, with -1 for an empty row
    - a square matrix of 0 and 1
    - text in any notation that the program reads, as a string, a list of lines, or the bytes of a file
    - another board

    Text that could be read in two ways raises `ValueError`. Settle it with the board's `size`, the `base` from which
    its numbers count, the meanings of its `marks`, such as `{"*": "blocked"}`, or its `notation`, such as "pairs".
    """

    __slots__ = ("_native",)
    __module__ = "nqueens"
    _native: _native.Board

    def __init__(
        self,
        source: "Source",
        queens: Squares = None,
        blocked: Squares = None,
        *,
        size: int | None = None,
        base: Literal[0, 1] | None = None,
        marks: Mapping[str, Literal["queen", "free", "blocked"]] | None = None,
        notation: str = "auto",
    ) -> None:
        text = text_of(source)
        if text is not None:
            stated = optional_whole("size", size, LARGEST_BOARD)
            meanings: list[tuple[str, str]] = list(dict(marks or {}).items())
            board = _native.Board.read(text, stated, optional_whole("base", base, 1), meanings, notation)
        elif (size, base, marks, notation) != (None, None, None, "auto"):
            raise TypeError("size, base, marks and notation are only for a board in text")
        elif isinstance(source, Board):
            board = source._native
        else:
            board = _from_array(np.asarray(source))
        self._native = _with_squares(board, queens, blocked)

    @property
    def size(self) -> int:
        """The number of rows, and of columns."""
        return self._native.size

    @property
    def queens(self) -> list[tuple[int, int]]:
        """The row and column of each queen, in order."""
        return self._native.queens()

    @property
    def blocked(self) -> list[tuple[int, int]]:
        """The row and column of each blocked square, in order."""
        return self._native.blocked()

    @property
    def columns(self) -> NDArray[np.int64]:
        """The queen's column in each row, or -1 if it has none. Two queens in a row raise `ValueError`."""
        rows, taken = np.array(self.queens, np.int64).reshape(-1, 2).T
        doubled = rows[1:][rows[1:] == rows[:-1]]
        if doubled.size:
            raise ValueError(f"row {doubled[0]} has more than one queen, so the board is no list of columns")
        result = np.full(self.size, -1, np.int64)
        result[rows] = taken
        return result

    @property
    def flaw(self) -> str | None:
        """Why this is no solution, or None if it is one."""
        return self._native.flaw()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.columns, dtype)

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.size, *self.queens, *self.blocked))

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self.size, self.queens, self.blocked)

    def __repr__(self) -> str:
        if self.size and self.flaw is None and not self.blocked:
            return f"Board({self.columns.tolist()})"
        parts = {"queens": self.queens, "blocked": self.blocked}
        return f"Board({self.size}{''.join(f', {name}={squares}' for name, squares in parts.items() if squares)})"

    def __str__(self) -> str:
        """A grid of Q, x and dots. A board above size 10,000 is too large for that, and gives its repr."""
        return self._native.grid() if self.size <= LARGEST_GRID else repr(self)

    def _repr_svg_(self) -> str | None:
        return self._native.svg()


Source: TypeAlias = Board | SupportsIndex | str | bytes | ArrayLike
Puzzle: TypeAlias = Board | SupportsIndex


def puzzle(n: Puzzle, queens: Squares, blocked: Squares) -> _native.Board:
    """The board that the arguments of a function describe."""
    board = n._native if isinstance(n, Board) else _native.Board(whole("n", n, LARGEST_BOARD))
    return _with_squares(board, queens, blocked)


def wrap(native: _native.Board) -> Board:
    board = Board.__new__(Board)
    board._native = native
    return board


def _with_squares(board: _native.Board, queens: Squares, blocked: Squares) -> _native.Board:
    if queens is None and blocked is None:
        return board
    return board.with_squares(square_names("queens", queens), square_names("blocked", blocked))


def text_of(source: object) -> bytes | None:
    if isinstance(source, list | tuple | np.ndarray) and np.ndim(source) == 1 and np.asarray(source).dtype.kind == "U":
        source = "\n".join(line.rstrip("\r\n") for line in map(str, source))
    if isinstance(source, str):
        return source.encode()
    return source if isinstance(source, bytes) else None


def _from_array(array: NDArray[Any]) -> _native.Board:
    if array.ndim == 0:
        return _native.Board(whole("the size of a board", array.item(), LARGEST_BOARD))
    n = len(array)
    if array.ndim == 1:
        queens = [(row, int(column)) for row, column in enumerate(columns(array).tolist()) if column >= 0]
    elif array.shape == (n, n) and np.isin(array, (0, 1)).all():
        queens = [(row, column) for row, column in np.argwhere(array).tolist()]
    else:
        raise ValueError(f"an array of shape {array.shape} is neither a list of columns nor a square matrix of 0 and 1")
    return _native.Board(n).with_squares([f"{row},{column}" for row, column in queens], [])
