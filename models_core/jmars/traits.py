"""What is known of a user or an item besides its ratings, as numbers for its prior."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array, starts_of
from models_core.ranking.matrices import Sparse, product
from models_core.ranking.profiles import WIDTH
from models_core.reviews import Listing

_LABELS = 1 << 13  # title words share this many weights, by a hash, and so do categories

CONSTANT, TEXT, COMPANY, ACTIVITY, UNDERTONE, TITLE, CATEGORY = range(7)
GROUPS = np.repeat(np.arange(7), [1, WIDTH, WIDTH, 1, 1, _LABELS, _LABELS])  # of each trait


class Traits(NamedTuple):
    """A row for each user, or for each item. Users have only the first two groups."""

    dense: Float32Array
    labels: Sparse
    usual_labels: Float32Array  # taken from each row that has any, so that none means average

    @property
    def width(self) -> int:
        """The number of traits."""
        return int(self.dense.shape[1] + self.labels.shape[1])

    def times(self, weights: Float32Array) -> Float32Array:
        """Return each row's prior mean. Traits beyond the last weight count for nothing."""
        split = self.dense.shape[1]
        means: Float32Array = self.dense[:, : len(weights)] @ weights[:split]
        if self.labels.nnz and len(weights) > split:
            means += product(self.labels, weights[split:])
            means -= np.outer(self._labelled, self.usual_labels @ weights[split:])
        return means

    def transposed_times(self, columns: Float32Array) -> Float32Array:
        """Carry a gradient in the means back to the weights."""
        centring = np.outer(self.usual_labels, self._labelled @ columns)
        return np.vstack([self.dense.T @ columns, self.labels.T @ columns - centring])

    def squared(self) -> "Traits":
        """Return the squares of the traits, leaving the labels' small centring out."""
        return Traits(self.dense**2, self.labels, np.zeros_like(self.usual_labels))

    @property
    def _labelled(self) -> Float32Array:
        return (np.diff(self.labels.indptr) > 0).astype(np.float32)


def unlabelled(dense: Float32Array) -> Traits:
    """Return traits that end before the labels."""
    labels: Sparse = csr_array(np.zeros((len(dense), 0), np.float32))
    return Traits(dense, labels, np.zeros(0, np.float32))


def no_traits(rows: int) -> Traits:
    """Return traits that tell no row from another, as in the published model."""
    return unlabelled(np.ones((rows, 1), np.float32))


def label_matrix(listings: Sequence[Listing]) -> Sparse:
    """Mark the words of each listing's title, and its categories."""
    labels = list(map(_labels, listings))
    columns = np.fromiter((label for row in labels for label in row), np.int32)
    starts = starts_of(np.fromiter(map(len, labels), np.int64))
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, starts), shape=(len(labels), 2 * _LABELS))


def _labels(listing: Listing) -> list[int]:
    def bucket(text: str) -> int:
        return zlib.crc32(ascii(text.casefold()).encode()) % _LABELS

    words = set(map(bucket, re.findall(r"\w+", listing.title)))
    return sorted(words | {_LABELS + bucket(name) for name in listing.categories})
