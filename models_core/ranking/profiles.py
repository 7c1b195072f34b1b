"""What reviewers write about each item, as a short vector: latent semantic analysis of tf-idf."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.ranking.matrices import (
    Sparse,
    leading_directions,
    membership,
    product,
    unit_rows,
    with_values,
)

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
    counts = membership(items, item_count) @ bags
    spread = np.bincount(counts.indices, minlength=bags.shape[1])
    described = np.count_nonzero(np.diff(counts.indptr))
    rarity = np.log((1 + described) / (0.5 + spread)).astype(np.float32)
    weighted = _weigh(counts, rarity)
    directions, _ = leading_directions(weighted, WIDTH, seed)
    return Profiles(product(weighted, directions), directions, rarity)


def _weigh(counts: Sparse, rarity: Float32Array) -> Sparse:
    return unit_rows(with_values(counts, np.log1p(counts.data) * rarity[counts.indices]))
