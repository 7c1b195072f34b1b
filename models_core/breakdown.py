"""A rating as a weighted mean of the shown aspects' ratings (Eq. 5), all within the scale."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_core.arrays import Float64Array
from models_core.model import Model


class Breakdown(NamedTuple):
    """Arrays run parallel to the model's shown aspects."""

    overall: float
    weights: Float64Array
    ratings: Float64Array


def break_down(
    model: Model, overall: float, weights: NDArray[np.floating], ratings: NDArray[np.floating]
) -> Breakdown:
    """Go from standardised ratings of the learned aspects, of which only the differences count."""
    learned = len(model.shown_as)
    weights = weights[:learned] / weights[:learned].sum(dtype=np.float64)
    gaps = model.standard.deviation * (ratings[:learned] - weights @ ratings[:learned])
    shown = shown_sums(model, weights)
    gaps = shown_sums(model, weights * gaps) / np.maximum(shown, 1e-12)
    low, high = model.scale
    overall = min(max(model.standard.stars(float(overall)), low), high)
    # Near an end of the scale all gaps shrink alike, which keeps their order and their mean.
    room = min((high - overall) / max(gaps.max(), 1e-12), (overall - low) / max(-gaps.min(), 1e-12))
    return Breakdown(overall, shown, np.clip(overall + min(room, 1.0) * gaps, low, high))


def shown_sums(model: Model, values: NDArray[np.number]) -> Float64Array:
    """Add up the learned aspects' values by shown aspect."""
    return np.asarray(np.bincount(model.shown_as, values, len(model.aspects)), np.float64)
