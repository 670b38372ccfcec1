"""Many boards of one size, in any of the forms in which callers have them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import columns, demand_one_size
from ._board import Board, Source, text_of, wrap

Boards: TypeAlias = Board | str | ArrayLike | Iterable[Source]

# Either takes some hundredths of a second to convert and check.
NUMBERS_AT_A_TIME = 1 << 20
QUEENS_OF_OBJECTS_AT_A_TIME = 1 << 14
# Smaller arrays of 0 and 1 may well be lists of columns.
SMALLEST_MATRIX = 4


class Stack:
    """It converts and validates a part at a time, so that a huge array never keeps a time limit waiting.

    Text is read as answers, or with `are_puzzles` as puzzles.
    """

    def __init__(self, boards: Boards, *, are_puzzles: bool = False) -> None:
        self._are_puzzles = are_puzzles
        self._items = self._as_items(boards)
        self.size = 0
        self.part_length = 1
        if len(self) == 0:
            return
        first = self._items[0]
        self.size = len(first) if _is_numeric(first) else self._as_board(first).size
        if self.size == 0:
            raise ValueError("the boards have no rows")
        if isinstance(self._items, np.ndarray) and _is_numeric(first):
            self.part_length = max(NUMBERS_AT_A_TIME // first.size, 1)
        else:
            self.part_length = max(QUEENS_OF_OBJECTS_AT_A_TIME // self.size, 1)

    def __len__(self) -> int:
        return len(self._items)

    def part(self, rows: slice) -> NDArray[np.int64] | list[Board]:
        """Arrays become columns, with -1 for an empty row and the size for a row with several queens."""
        items = self._items[rows]
        if not (_is_numeric(items) if isinstance(items, np.ndarray) else all(map(_is_list_of_columns, items))):
            boards = [self._as_board(item) for item in items]
            demand_one_size([self.size, *(board.size for board in boards)])
            return boards
        if not isinstance(items, np.ndarray):
            demand_one_size([self.size, *map(len, items)])
        array = np.asarray(items)
        return (columns(array) if array.ndim == 2 else _columns_of_matrices(array)).astype(np.int64)

    def columns(self, rows: slice) -> NDArray[np.int64]:
        """A `Board` that is no solution becomes one without queens, since columns cannot show every flaw."""
        part = self.part(rows)
        if isinstance(part, np.ndarray):
            return part
        return np.array([board.columns if board.flaw is None else np.full(self.size, -1) for board in part])

    def _as_items(self, boards: Boards) -> NDArray[Any] | Sequence[Any]:
        """One item for each board."""
        if isinstance(boards, str | bytes):
            return self._read(boards.encode() if isinstance(boards, str) else boards)
        if isinstance(boards, Board):
            return [boards]
        if hasattr(boards, "__array__"):
            return _one_item_a_board(np.asarray(boards))
        if not isinstance(boards, Iterable):
            raise TypeError(f"boards must be an array or a list of boards, not {type(boards).__name__}")
        items: list[Any] = list(boards)
        if items and not isinstance(items[0], Iterable | Board):
            return _one_item_a_board(np.asarray(items))
        may_be_squares = bool(items) and _is_list_of_columns(items[0]) and _has_only_bits(np.asarray(items[0]))
        if may_be_squares and all(_is_list_of_columns(item) and len(item) == len(items[0]) for item in items):
            return _one_item_a_board(np.asarray(items))
        return items

    def _as_board(self, item: Any) -> Board:
        text = text_of(item)
        if text is None:
            return Board(item)
        boards = self._read(text)
        if len(boards) != 1:
            raise ValueError(f"each text in a list must hold one board, but one holds {len(boards)}")
        return boards[0]

    def _read(self, text: bytes) -> list[Board]:
        return [wrap(board) for board in _native.Board.read_all(text, self._are_puzzles)]


def _is_numeric(item: object) -> bool:
    return isinstance(item, np.ndarray) and item.ndim > 0 and item.dtype.kind not in "OSU"


def _is_list_of_columns(item: Any) -> bool:
    return isinstance(item, list | tuple | np.ndarray) and len(item) > 0 and not isinstance(item[0], Iterable)


def _has_only_bits(array: NDArray[Any]) -> bool:
    return bool(((array == 0) | (array == 1)).all())


def _one_item_a_board(array: NDArray[Any]) -> NDArray[Any]:
    """An array of numbers gets the shape (boards, n) if it holds columns, and (boards, n, n) if it holds squares."""
    if array.ndim == 0:
        raise TypeError("boards must be an array or a list of boards, not one number")
    if len(array) == 0 or array.ndim > 2 or not _is_numeric(array):
        return array
    array = np.atleast_2d(array)
    boards, width = array.shape
    if width < SMALLEST_MATRIX or not _has_only_bits(array[: max(NUMBERS_AT_A_TIME // width, 1)]):
        return array
    if boards == width and array.sum() == width:
        return array[np.newaxis]
    side = math.isqrt(width)
    if side * side == width and side >= SMALLEST_MATRIX:
        return array.reshape(boards, side, side)
    if boards == width:
        raise ValueError("this square array of 0 and 1 may be one board or many; for one, give Board(matrix)")
    return array


def _columns_of_matrices(matrices: NDArray[Any]) -> NDArray[np.int64]:
    n = matrices.shape[1]
    if matrices.shape[1:] != (n, n) or not _has_only_bits(matrices):
        raise ValueError(f"boards of shape {matrices.shape[1:]} must be square matrices of 0 and 1")
    queens = np.count_nonzero(matrices, axis=2)
    return np.select([queens == 0, queens == 1], [-1, matrices.argmax(axis=2)], n)
