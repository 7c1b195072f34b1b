"""Names for the array types that the models pass around."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Float = TypeVar("Float", np.float32, np.float64)

BoolArray = NDArray[np.bool_]
Float32Array = NDArray[np.float32]
Float64Array = NDArray[np.float64]
Int32Array = NDArray[np.int32]
Int64Array = NDArray[np.int64]
UInt8Array = NDArray[np.uint8]
UInt32Array = NDArray[np.uint32]
UInt64Array = NDArray[np.uint64]


def starts_of(lengths: NDArray[np.integer | np.bool_]) -> Int64Array:
    """Return where each run of the given length starts, and last where the final one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranks_within(sorted_keys: NDArray[np.integer]) -> Int64Array:
    """Return each entry's place among those with its key."""
    firsts = np.flatnonzero(np.diff(sorted_keys, prepend=-1))
    return np.arange(len(sorted_keys)) - firsts.repeat(np.diff(firsts, append=len(sorted_keys)))


def ranges(starts: Int64Array, lengths: Int64Array) -> Int64Array:
    """Return the numbers of several ranges, one range after another."""
    shifts: Int64Array = (starts - starts_of(lengths)[:-1]).repeat(lengths)
    return shifts + np.arange(len(shifts))


def sigmoid(log_odds: NDArray[Float]) -> NDArray[Float]:
    """Return the logistic function, by a tanh that NumPy vectorises."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
