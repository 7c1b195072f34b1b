"""Dividing reviews into 80% to train on, 10% to tune on and 10% to test on (section 5.1)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_core.arrays import UInt64Array
from models_core.evaluation.plan import SplitKind
from models_core.observations import Standard, observe
from models_core.reviews import Reviews


class Split(NamedTuple):
    """Each part is oldest first."""

    training: Reviews
    validation: Reviews
    test: Reviews


def split_reviews(reviews: Reviews, kind: SplitKind, seed: int) -> Split:
    """Hold out the newest reviews, or a random choice of them.

    Only a user's newest review of an item is kept, or an older one would give it away.
    """
    rows = np.flatnonzero(observe(reviews, Standard(0, 1)).fitted)
    if kind == "random":
        rows = rows[np.argsort(scrambled(reviews.numbers[rows], seed))]
    tenth = len(rows) // 10
    parts = np.split(rows, [len(rows) - 2 * tenth, len(rows) - tenth])
    return Split(*(reviews.take(np.sort(part)) for part in parts))


def scrambled(numbers: NDArray[np.integer], seed: int = 0) -> UInt64Array:
    """Give each number a random draw of its own, by SplitMix64 (Steele, Lea and Flood, 2014).

    Unlike a shuffle, it leaves the others' draws alone when a review is deleted between two cells.
    """
    bits = (numbers.astype(np.uint64) + np.uint64(seed << 32)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ bits >> np.uint64(31), np.uint64)
