"""What LRR reads: the words of each document, counted by aspect."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from models_core.arrays import Float64Array, Int64Array


class Documents(NamedTuple):
    """Single reviews, or hReviews: all the reviews of one item taken together."""

    counts: csr_array[np.float64]  # row d * aspects + a counts what document d says on aspect a
    aspects: int

    @property
    def size(self) -> int:
        """The number of documents."""
        return self.counts.shape[0] // self.aspects

    @property
    def words(self) -> int:
        """The size of the vocabulary."""
        return self.counts.shape[1]

    def take(self, rows: Int64Array) -> Documents:
        """Return the given documents."""
        parts = rows[:, None] * self.aspects + np.arange(self.aspects)
        return Documents(self.counts[parts.ravel()], self.aspects)

    def by_document(self) -> csr_array[np.float64]:
        """Count each word in each document, whatever its aspect."""
        return _sum_rows(self.counts, np.arange(self.size).repeat(self.aspects), self.size)

    def by_aspect(self) -> Float64Array:
        """Count each word under each aspect, over all documents."""
        aspects = np.tile(np.arange(self.aspects), self.size)
        return _sum_rows(self.counts, aspects, self.aspects).toarray()


class HReviews(NamedTuple):
    """Items, each with all its reviews' words and their mean ratings. NaN stands for no rating."""

    ids: list[str]
    overall: Float64Array
    marks: Float64Array  # (items, aspects)
    documents: Documents

    def take(self, rows: Int64Array) -> HReviews:
        """Return the given items."""
        ids = [self.ids[row] for row in rows]
        return HReviews(ids, self.overall[rows], self.marks[rows], self.documents.take(rows))

    def split(self, test_share: float, seed: int) -> tuple[HReviews, HReviews]:
        """Divide the items at random into those to train on and those to test on."""
        order = np.random.default_rng(seed).permutation(len(self.ids))
        training, test = np.split(order, [len(order) - int(test_share * len(order))])
        return self.take(np.sort(training)), self.take(np.sort(test))


def _sum_rows(
    rows: csr_array[np.float64], groups: NDArray[np.integer], size: int
) -> csr_array[np.float64]:
    """Add up the rows of each group."""
    members = (groups.astype(np.int32), np.arange(len(groups), dtype=np.int32))
    return csr_array((np.ones(len(groups)), members), shape=(size, len(groups))) @ rows
