"""What ranking knows of a user, and how that turns into signals."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array, UInt32Array
from models_core.compiled import kernel
from models_core.ranking.keywords import Terms
from models_core.ranking.labels import NO_LABEL
from models_core.ranking.links import Weighted
from models_core.ranking.shelf import AUDIENCE, TEXT, Codes
from models_core.ranking.signals import Signal

_HALFWAY_REVIEWS = 6  # a history of this length is as much short as long
# The grade below which a review pushes similar items down. Someone who reviews everything in a
# field pans some of it, and their next favourite still comes from that field.
_SHORT_NEUTRAL, _LONG_NEUTRAL = 0.36, 0.12
_PULL_SLOPE = 1.5
_BROAD_COLUMNS = 32
_LABEL_DOUBT = 50.0  # reviews' worth of belief that a user is no more drawn to a label than others


class Query(NamedTuple):
    """What a visitor asked for in words."""

    terms: Terms
    text: Float32Array  # as a text vector


class History(NamedTuple):
    """A user's newest review of each item."""

    items: Int32Array
    grades: Float32Array  # the ratings, from 0 at the bottom of the scale to 1 at the top
    words: Weighted  # that are particular to the user
    text: Float32Array | None = None  # their reviews of items that training had not seen
    query: Query | None = None

    @property
    def brevity(self) -> float:
        """1 for no reviews, falling toward 0 for many."""
        return brevity_of(len(self.items))

    @property
    def pulls(self) -> Float32Array:
        """How much each review draws similar items up, from -1 to 1."""
        return pulls_of(self.grades, self.brevity)


def brevity_of(reviews: int) -> float:
    """Return how short a history is, from 0 to 1."""
    return _HALFWAY_REVIEWS / (_HALFWAY_REVIEWS + reviews)


def pulls_of(grades: Float32Array, brevity: float = 1.0) -> Float32Array:
    """Return how much reviews with these grades draw similar items up, from -1 to 1."""
    neutral = _LONG_NEUTRAL + (_SHORT_NEUTRAL - _LONG_NEUTRAL) * brevity
    return np.tanh((grades - neutral) * (_PULL_SLOPE / neutral))


@kernel
def point_vectors(
    codes: Codes, steps: Float32Array, items: Int32Array, pulls: Float32Array, vectors: Float32Array
) -> None:
    """Point the audience and text vectors toward the items that pull, and away from the others."""
    pulled, plain = np.zeros(TEXT, np.float32), np.zeros(TEXT, np.float32)
    for at, item in enumerate(items):
        if item < len(codes):
            pull = pulls[at]
            for column in range(len(pulled)):
                pulled[column] += pull * np.float32(codes[item, column])
                plain[column] += np.float32(codes[item, column])
    # The length comes from the plain sum, so that a lukewarm review pulls less than a warm one.
    audience_length = text_length = 1e-9
    for column in range(AUDIENCE):
        audience_length += (plain[column] * steps[column]) ** 2
    for column in range(AUDIENCE, TEXT):
        text_length += (plain[column] * steps[column]) ** 2
    for column in range(AUDIENCE):
        signal = Signal.BROAD_AUDIENCE if column < _BROAD_COLUMNS else Signal.FINE_AUDIENCE
        vectors[signal.value, column] = pulled[column] * steps[column] / np.sqrt(audience_length)
    for column in range(AUDIENCE, TEXT):
        pointed = pulled[column] * steps[column] / np.sqrt(text_length)
        vectors[Signal.SIMILAR_TEXT.value, column] = pointed


@kernel
def follow_links(
    starts: Int64Array,
    targets: Int32Array,
    weights: Float32Array,
    rows: Int32Array,
    shares: Float32Array,
    sums: Float32Array,
) -> None:
    """Add a share of each of some rows of links to `sums`."""
    for at, row in enumerate(rows):
        if row < len(starts) - 1:
            share = shares[at]
            # Unsigned indices spare the check for negative ones.
            for link in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                sums[np.uint32(targets[link])] += share * weights[link]


@kernel
def lift_labels(
    labels: UInt32Array, shares: Float32Array, items: Int32Array, pulls: Float32Array
) -> Float32Array:
    """Return the log of how much more often than others a user reviews each label, if they do."""
    counts, lifts = np.zeros(len(shares), np.float32), np.zeros(len(shares), np.float32)
    for at, item in enumerate(items):
        for slot in range(labels.shape[1] if item < len(labels) else 0):
            counts[labels[item, slot]] += pulls[at]
    counts[NO_LABEL] = 0
    for item in items:
        for slot in range(labels.shape[1] if item < len(labels) else 0):
            label = labels[item, slot]
            if counts[label]:
                seen = abs(counts[label]) / shares[label] + _LABEL_DOUBT
                lift = max(np.log(np.float32(seen / (len(items) + _LABEL_DOUBT))), 0)
                lifts[label], counts[label] = np.sign(counts[label]) * lift, 0
    return lifts
