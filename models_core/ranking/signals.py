"""What a score is made of. It is a weighted sum of signals, so its reasons can be read off it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_core.arrays import BoolArray, Float32Array, Int32Array
from models_core.compiled import hot, inlined, kernel
from models_core.ranking.shelf import BLOCK, SLOTS, Shelf


class Signal(IntEnum):
    """What may speak for an item."""

    BROAD_AUDIENCE = 0  # its audience vector's cosine with the user's, in the leading columns
    FINE_AUDIENCE = 1  # and in the rest
    COMPANION_TEXT = 2  # it is described like what goes with items described like the user's
    SIMILAR_TEXT = 3  # its text vector's cosine with those of the user's items
    OWN_TEXT = 4  # and with the user's reviews of items that the model lacks
    QUERY_TEXT = 5
    PREDICTED_RATING = 6
    ASPECT_MATCH = 7  # how it stands on what the user minds more than others do
    ASKED_ASPECTS = 8  # its aspect ratings, weighted as the visitor asked
    POPULARITY = 9
    REGULARS = 10  # its popularity among people who review more than one item
    NEIGHBOURS = 11
    OWN_WORDS = 12
    PROSPECTS = 13
    QUERY_TERMS = 14
    SIMILAR_LISTING = 15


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
    liked: Int32Array  # the user's items on the shelf that pull others up, oldest first

    def scores(self, weights: Float32Array, allowed: BoolArray) -> Float32Array:
        """Return each item's weighted sum of signals, or -inf if it is not allowed."""
        # The compiler knows a tuple's length, and unrolls the loop over a row.
        return _scores(self, weights, allowed, (0,) * (len(self.shelf.steps) // BLOCK))


@kernel
def signals_of(probe: Probe, items: Int32Array) -> Float32Array:
    """Return a row of signals for each of some items."""
    codes, steps = probe.shelf.codes, probe.shelf.steps
    signals = np.zeros((len(items), _LISTING + 1), np.float32)
    for at, item in enumerate(items):
        if item >= len(codes):  # not on the shelf yet, so nothing speaks for it or against it
            continue
        for signal in range(DENSE):
            total = np.float32(0)
            for column in range(len(steps)):
                value = steps[column] * np.float32(codes[item, column])
                total += probe.vectors[signal, column] * value
            signals[at, signal] = total
        for row in range(LINKED):
            signals[at, DENSE + row] = probe.linked[row, item]
        signals[at, _LISTING] = _listing_signal(probe, item)
    return signals


@kernel
def _scores(
    probe: Probe, weights: Float32Array, allowed: BoolArray, blocks: tuple[int, ...]
) -> Float32Array:
    codes, stocked = probe.shelf.codes, min(len(probe.shelf.codes), len(allowed))
    whole = np.empty(len(probe.shelf.steps), np.int16)
    unit, listing_weight = _merge(probe, weights, whole), weights[_LISTING]
    scores = np.zeros(len(allowed), np.float32)
    for item in range(stocked):
        total = np.int32(0)
        for column in range(BLOCK * len(blocks)):
            total = np.int32(total + np.int32(codes[item, column]) * np.int32(whole[column]))
        scores[item] = unit * np.float32(total) + listing_weight * _listing_signal(probe, item)
    for row in range(LINKED):
        weight = weights[DENSE + row]
        for item in range(stocked):
            scores[item] += weight * probe.linked[row, item]
    for item in range(len(allowed)):
        scores[item] = scores[item] if allowed[item] else np.float32(-np.inf)
    return scores


@inlined
def _merge(probe: Probe, weights: Float32Array, whole: NDArray[np.int16]) -> np.float32:
    """Add the dense signals up as whole numbers, which multiply fastest, and return their unit."""
    merged, unit = np.zeros(len(whole), np.float32), np.float32(1e-12)
    for column in range(len(whole)):
        for signal in range(DENSE):
            merged[column] += weights[signal] * probe.vectors[signal, column]
        merged[column] *= probe.shelf.steps[column]
        unit = max(unit, abs(merged[column]) / np.float32(_LARGEST_WHOLE))
    for column in range(len(whole)):
        whole[column] = round(merged[column] / unit)
    return unit


@hot
def _listing_signal(probe: Probe, item: int) -> np.float32:
    total = np.float32(0)
    for slot in range(SLOTS):
        total += probe.label_lifts[probe.shelf.labels[item, slot]]
    return np.float32(total * probe.shelf.label_scales[item])
