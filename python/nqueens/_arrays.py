"""Gathers the results of a job in one array."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

# Only Linux reports its free memory. Elsewhere, what is less than this is left to the allocator to refuse.
ASSUMED_MEMORY = 1 << 40


def allocate(length: int, width: int, dtype: type[np.integer[Any]], advice: str) -> NDArray[Any]:
    refusal = MemoryError(f"{length:,} boards do not fit in memory; {advice}")
    available = _native.available_memory()
    if length * max(width, 1) * np.dtype(dtype).itemsize > (ASSUMED_MEMORY if available is None else available):
        raise refusal
    try:
        return np.empty((length, width), dtype)
    except MemoryError:
        raise refusal from None


def fill(array: NDArray[Any], results: Iterator[NDArray[Any]]) -> NDArray[Any]:
    """Copies the boards into the array, and cuts off what they leave empty."""
    n, filled = array.shape[1], 0
    for columns in results:
        boards = columns.reshape(-1, n)
        array[filled : filled + len(boards)] = boards
        filled += len(boards)
    return array if filled == len(array) else array[:filled].copy()
