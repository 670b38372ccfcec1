"""Checks arguments, so that a bad one raises an error that names it."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

LARGEST_BOARD = 10_000_000
LARGEST_U64 = 2**64 - 1
LARGEST_U128 = 2**128 - 1

Square = str | Sequence[SupportsIndex]
Squares = str | Iterable[Square] | None
Shard = str | tuple[int, int] | None


def whole(name: str, value: SupportsIndex, most: int, least: int = 0) -> int:
    """The argument as an integer in this range."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def optional_whole(name: str, value: SupportsIndex | None, most: int, least: int = 0) -> int | None:
    return None if value is None else whole(name, value, most, least)


def square_names(name: str, squares: Squares) -> list[str]:
    """The squares as the library names them. Pairs come in the order in which it adds them quickest."""
    if squares is None:
        return []
    if isinstance(squares, str):
        return [squares]
    if not isinstance(squares, Iterable):
        raise TypeError(f"{name} must be a list of squares, not {type(squares).__name__}")
    names, pairs = [], []
    for square in squares:
        if isinstance(square, str):
            names.append(square)
        elif isinstance(square, tuple | list | np.ndarray) and len(square) == 2:
            pairs.append([whole(f"a row or column in {name}", line, LARGEST_BOARD) for line in square])
        else:
            raise TypeError(f"{name} holds {square!r}, which is no square; give a list such as ['b4', (0, 2)]")
    return [f"{row},{column}" for row, column in sorted(pairs)] + names


def shard_name(shard: Shard) -> str | None:
    if shard is None or isinstance(shard, str):
        return shard
    if not isinstance(shard, tuple | list) or len(shard) != 2:
        raise TypeError(f"shard must be like (3, 8) or '3/8', not {shard!r}")
    return "/".join(str(whole("a number in shard", number, LARGEST_U64)) for number in shard)


def columns(array: NDArray[Any]) -> NDArray[Any]:
    """The array, if each of its numbers is a column of a board as wide as its last axis, or -1 for an empty row."""
    if array.size == 0:
        return array
    if array.dtype.kind not in "iuf":
        raise TypeError(f"columns must be numbers, not {array.dtype}")
    n = array.shape[-1]
    # NaN is unequal to itself, so it is caught here too.
    if array.dtype.kind == "f" and (array != np.floor(array)).any():
        raise ValueError("columns must be whole numbers")
    for extreme in (array.max().item(), array.min().item()):
        if not -1 <= extreme < n:
            raise ValueError(f"column {extreme} is off the {n} x {n} board; columns count from 0")
    return array


def demand_one_size(sizes: Iterable[int]) -> None:
    distinct = sorted(set(sizes))
    if len(distinct) > 1:
        raise ValueError(f"the boards must have one size, but have sizes {distinct[0]} and {distinct[-1]}")
