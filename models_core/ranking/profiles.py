"""What reviewers write about each item, as a short vector: latent semantic analysis of tf-idf."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array, Int32Array
from models_core.ranking.matrices import Sparse, leading_directions, product, unit_rows

WIDTH = 64


class Profiles(NamedTuple):
    """Columns are in order of singular value, and are zero beyond the rank of a tiny corpus."""

    items: Float32Array  # (items, WIDTH): no longer than 1, and zero for an item without text
    directions: Float32Array  # (words, WIDTH)
    rarity: Float32Array  # of each word: its inverse document frequency, over items

    def project(self, bags: Sparse) -> Float32Array:
        """Return the profile that an item would have, if each row held all its words."""
        return product(_weigh(bags, self.rarity), self.directions)


def fit_profiles(items: Int32Array, bags: Sparse, item_count: int, seed: int) -> Profiles:
    """Learn the profiles from each review's item and word counts."""
    rows = np.arange(len(items), dtype=np.int32)
    ones = np.ones(len(items), np.float32)
    counts = csr_array((ones, (items, rows)), shape=(item_count, len(items))) @ bags
    spread = np.bincount(counts.indices, minlength=bags.shape[1])
    rarity = np.log((1 + np.count_nonzero(np.diff(counts.indptr))) / (0.5 + spread))
    weighted = _weigh(counts, rarity.astype(np.float32))
    directions = leading_directions(weighted, WIDTH, seed)
    return Profiles(product(weighted, directions), directions, rarity.astype(np.float32))


def _weigh(counts: Sparse, rarity: Float32Array) -> Sparse:
    weights = np.log1p(counts.data) * rarity[counts.indices]
    return unit_rows(csr_array((weights, counts.indices, counts.indptr), shape=counts.shape))
