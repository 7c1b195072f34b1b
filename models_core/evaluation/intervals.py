"""Paired bootstrap intervals, from sums that are small enough to travel in a job's row.

Test reviews fall into blocks by their author, and the blocks are resampled. That keeps two models'
errors paired, and counts one prolific reviewer's errors as the related things that they are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from models_core.arrays import Int64Array
from models_core.evaluation.splits import scrambled
from models_core.reviews import UNKNOWN, Reviews

BLOCKS = 200
_RESAMPLES = 2_000
_TAILS = (0.025, 0.975)


@dataclass(frozen=True)
class Sums:
    """A measure, added up by group."""

    totals: Sequence[float]
    counts: Sequence[int]

    @classmethod
    def of(cls, values: NDArray[np.floating], groups: NDArray[np.integer], size: int) -> Self:
        """Add each value to its group."""
        totals, counts = np.bincount(groups, values, size), np.bincount(groups, minlength=size)
        return cls(totals.tolist(), counts.tolist())

    @property
    def mean(self) -> float:
        """Over all groups."""
        return sum(self.totals) / sum(self.counts)

    @property
    def means(self) -> list[float | None]:
        """Of each group that has any values."""
        pairs = zip(self.totals, self.counts, strict=True)
        return [total / count if count else None for total, count in pairs]


@dataclass(frozen=True)
class Interval:
    """An estimate, and the range that holds 95% of its resamples."""

    value: float
    low: float
    high: float


def blocks_of(reviews: Reviews) -> Int64Array:
    """Return each review's block. An anonymous review is its own author."""
    authors = np.where(reviews.users == UNKNOWN, -reviews.numbers, reviews.users)
    return (scrambled(authors, seed=1) % BLOCKS).astype(np.int64)


def relative_change(sums: Sums, baseline: Sums) -> Interval | None:
    """Return a mean's distance from the baseline's, as a share of that. None if that can be 0."""
    used = np.flatnonzero(np.minimum(sums.counts, baseline.counts))
    draws = np.random.default_rng(0).choice(used, (_RESAMPLES, len(used)))
    ours, theirs = (
        np.take(each.totals, draws).sum(axis=1) / np.take(each.counts, draws).sum(axis=1)
        for each in (sums, baseline)
    )
    if not theirs.all():
        return None
    low, high = np.quantile(ours / theirs - 1, _TAILS).tolist()
    return Interval(sums.mean / baseline.mean - 1, low, high)
