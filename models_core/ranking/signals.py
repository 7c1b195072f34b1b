"""What a score is made of. It is a weighted sum of signals, so its reasons can be read off it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array, UInt32Array
from models_core.compiled import hot, kernel
from models_core.ranking.labels import SLOTS
from models_core.ranking.shelf import Codes, Shelf


class Signal(IntEnum):
    """What may speak for an item."""

    BROAD_AUDIENCE = 0  # its audience vector's cosine with the user's, in the leading columns
    FINE_AUDIENCE = 1  # and in the rest
    SIMILAR_TEXT = 2  # its text profile's cosine with those of the user's items
    OWN_TEXT = 3  # and with the user's reviews of items that the model lacks
    QUERY_TEXT = 4
    PREDICTED_RATING = 5
    ASPECT_MATCH = 6  # how it stands on what the user minds more than others do
    ASKED_ASPECTS = 7  # its aspect ratings, weighted as the visitor asked
    POPULARITY = 8
    REGULARS = 9  # its popularity among people who review more than one item
    NEIGHBOURS = 10
    OWN_WORDS = 11
    QUERY_TERMS = 12
    SIMILAR_LISTING = 13


DENSE = int(Signal.NEIGHBOURS)  # each signal before this is a vector times the item's row
LINKED = Signal.SIMILAR_LISTING - DENSE  # so many are then spread along links, ahead of the scan
_LISTING = DENSE + LINKED
_LARGEST_WHOLE = 2**14  # a thousand such numbers, times a byte each, still add up within int32


class Probe(NamedTuple):
    """A user, in the form that gives every signal for any item on one shelf."""

    shelf: Shelf
    vectors: Float32Array  # (DENSE, columns)
    linked: Float32Array  # (LINKED, items)
    label_lifts: Float32Array  # of each label

    def signals(self, items: Int32Array) -> Float32Array:
        """Return a row of signals for each of some items."""
        return _signals(*self.shelf, *self[1:], items)

    def scores(self, weights: Float32Array, allowed: BoolArray) -> Float32Array:
        """Return each item's weighted sum of signals, or -inf if it is not allowed."""
        return _scores(*self.shelf, *self[1:], weights, allowed)


@kernel
def _signals(
    codes: Codes,
    steps: Float32Array,
    labels: UInt32Array,
    label_scales: Float32Array,
    vectors: Float32Array,
    linked: Float32Array,
    lifts: Float32Array,
    items: Int32Array,
) -> Float32Array:
    signals = np.zeros((len(items), _LISTING + 1), np.float32)
    values = np.empty(len(steps), np.float32)
    for at, item in enumerate(items):
        if item >= len(codes):
            continue
        for column in range(len(steps)):
            values[column] = steps[column] * np.float32(codes[item, column])
        for signal in range(DENSE):
            total = np.float32(0)
            for column in range(len(steps)):
                total += vectors[signal, column] * values[column]
            signals[at, signal] = total
        for row in range(LINKED):
            signals[at, DENSE + row] = linked[row, item]
        signals[at, _LISTING] = label_scales[item] * _sum_of_lifts(labels, lifts, item)
    return signals


@kernel
def _scores(
    codes: Codes,
    steps: Float32Array,
    labels: UInt32Array,
    label_scales: Float32Array,
    vectors: Float32Array,
    linked: Float32Array,
    lifts: Float32Array,
    weights: Float32Array,
    allowed: BoolArray,
) -> Float32Array:
    """The dense signals merge into one vector of whole numbers, which multiply the fastest."""
    merged, unit = np.zeros(len(steps), np.float32), np.float32(1e-12)
    for signal in range(DENSE):
        for column in range(len(steps)):
            merged[column] += weights[signal] * vectors[signal, column] * steps[column]
    for value in merged:
        unit = max(unit, abs(value) / np.float32(_LARGEST_WHOLE))
    whole = np.empty(len(steps), np.int16)
    for column in range(len(steps)):
        whole[column] = round(merged[column] / unit)

    scores = np.zeros(len(allowed), np.float32)  # an item that is not on the shelf has no signal
    stocked, listing_weight = min(len(codes), len(allowed)), weights[_LISTING]
    for item in range(stocked):
        total = np.int32(0)
        for column in range(len(whole)):
            total = np.int32(total + np.int32(codes[item, column]) * np.int32(whole[column]))
        listing = label_scales[item] * _sum_of_lifts(labels, lifts, item)
        scores[item] = unit * np.float32(total) + listing_weight * listing
    for row in range(LINKED):
        weight = weights[DENSE + row]
        for item in range(stocked):
            scores[item] += weight * linked[row, item]
    for item in range(len(allowed)):
        scores[item] = scores[item] if allowed[item] else np.float32(-np.inf)
    return scores


@hot
def _sum_of_lifts(labels: UInt32Array, lifts: Float32Array, item: int) -> np.float32:
    total = np.float32(0)
    for slot in range(SLOTS):
        total += lifts[labels[item, slot]]
    return total
