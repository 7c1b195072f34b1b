"""Reviews whose text contradicts their stars (section 6.5)."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array
from models_core.reviews import Reviews

_MOST = 1_000
_LEAST_GAP = 0.4  # of the scale's range


class Anomalies(NamedTuple):
    """The worst first. Ratings are on the site's scale."""

    reviews: Int64Array
    revisions: Int32Array
    ratings: Float32Array
    implied_ratings: Float32Array


def find_anomalies(
    reviews: Reviews, implied: Float32Array, strength: Float32Array, span: float
) -> Anomalies:
    """Rank by the gap, discounted for texts with few opinions. `span` is the scale's range."""
    gaps = abs(reviews.ratings - implied)
    rows = np.flatnonzero((gaps > _LEAST_GAP * span) & (strength > 0))
    scores = gaps[rows] * np.sqrt(strength[rows] / (strength[rows] + 1))
    rows = rows[np.argsort(-scores, kind="stable")[:_MOST]]
    return Anomalies(
        reviews.numbers[rows], reviews.revisions[rows], reviews.ratings[rows], implied[rows]
    )
