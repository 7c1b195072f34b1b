"""Documents whose aspect ratings and weights are known."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.lrr.documents import Documents, HReviews

ASPECTS = 3
# Each aspect has a block of words: some of praise, as many of complaint, and many neutral ones.
POLAR, BLOCK = 5, 20
PRAISE = np.arange(ASPECTS)[:, None] * BLOCK + np.arange(POLAR)
COMPLAINT = PRAISE + POLAR


class Planted(NamedTuple):
    items: HReviews  # the marks are the true aspect ratings
    weights: np.ndarray


def plant(size=400, length=200, silence=0.0, seed=0):
    """Every aspect has about `length` words, but is unmentioned with probability `silence`."""
    random = np.random.default_rng(seed)
    marks = random.uniform(1.5, 4.5, (size, ASPECTS))
    weights = random.dirichlet(np.full(ASPECTS, 10), size)
    rates = np.zeros((size, ASPECTS, ASPECTS * BLOCK))
    for aspect in range(ASPECTS):
        liking = (marks[:, [aspect]] - 1) / 4
        rates[:, aspect, aspect * BLOCK : (aspect + 1) * BLOCK] = 1
        rates[:, aspect, PRAISE[aspect]] = 2 * liking
        rates[:, aspect, COMPLAINT[aspect]] = 2 * (1 - liking)
    rates *= length / BLOCK * (random.random((size, ASPECTS, 1)) >= silence)
    counts = csr_array(random.poisson(rates).reshape(size * ASPECTS, -1).astype(float))
    ids = [f"item {number}" for number in range(size)]
    items = HReviews(ids, np.vecdot(marks, weights), marks, Documents(counts, ASPECTS))
    return Planted(items, weights)
