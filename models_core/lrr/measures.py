"""How well predicted aspect ratings agree with the reviewers' own marks."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float64Array

_FEWEST_ITEMS = 3
_FLAT = 1e-12  # a sum of squares that is only rounding


class Agreement(NamedTuple):
    """The paper's measures, and one that repeating the overall rating cannot pass."""

    aspect_rmse: float
    aspect_correlation: float  # across one item's aspects
    item_correlation: float  # across items, on one aspect
    contrast: float  # the same, once each item's mean is taken from its ratings and its marks


def agreement(ratings: Float64Array, marks: Float64Array) -> Agreement | None:
    """Compare two tables of (items, aspects), over the items and aspects that have marks.

    Return None if that leaves too few to correlate.
    """
    marked = ~np.isnan(marks).all(axis=0)
    complete = ~np.isnan(marks[:, marked]).any(axis=1)
    ratings, marks = ratings[np.ix_(complete, marked)], marks[np.ix_(complete, marked)]
    if len(marks) < _FEWEST_ITEMS or not marked.any():
        return None
    return Agreement(
        float(np.sqrt(np.mean((ratings - marks) ** 2))),
        _mean_correlation(ratings, marks),
        _mean_correlation(ratings.T, marks.T),
        _mean_correlation(_centred(ratings).T, _centred(marks).T),
    )


def _mean_correlation(left: Float64Array, right: Float64Array) -> float:
    """Average Pearson's r over pairs of rows. A row that does not vary scores 0."""
    left, right = _centred(left), _centred(right)
    spreads = np.maximum(np.vecdot(left, left), _FLAT) * np.maximum(np.vecdot(right, right), _FLAT)
    return float(np.mean(np.vecdot(left, right) / np.sqrt(spreads)))


def _centred(rows: Float64Array) -> Float64Array:
    centred: Float64Array = rows - rows.mean(axis=1, keepdims=True)
    return centred
