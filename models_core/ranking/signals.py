"""What a score is made of. It is a weighted sum of signals, so its reasons can be read off it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import hot, inlined, kernel
from models_core.lanes import CACHE_LINE, LANES, load, prefetch, spread, store, total
from models_core.ranking.shelf import SLOTS, Shelf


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
_AHEAD = 8  # items: how early a row is fetched from memory


class Probe(NamedTuple):
    """A user, in the form that gives every signal for any item on one shelf."""

    shelf: Shelf
    vectors: Float32Array  # (DENSE, columns)
    linked: Float32Array  # (LINKED, items), and a vector's padding
    label_lifts: Float32Array  # of each label
    lifted: Int32Array  # the labels of the user's items
    liked: Int32Array  # the user's items on the shelf that pull others up, oldest first


@kernel
def signals_of(probe: Probe, items: Int32Array) -> Float32Array:
    """Return a row of signals for each of some items."""
    codes, steps = probe.shelf.codes, probe.shelf.steps
    signals = np.zeros((len(items), _LISTING + 1), np.float32)
    for at, item in enumerate(items):
        if item >= len(codes):  # not on the shelf yet, so nothing speaks for it or against it
            continue
        for signal in range(DENSE):
            sums = spread(0.0)
            for column in range(0, len(steps), LANES):
                values = load(codes, (item, column)) * load(steps, column)
                sums += load(probe.vectors, (signal, column)) * values
            signals[at, signal] = total(sums)
        for row in range(LINKED):
            signals[at, DENSE + row] = probe.linked[row, item]
        signals[at, _LISTING] = _listing_signal(probe, item)
    return signals


@inlined
def worth_of_codes(probe: Probe, weights: Float32Array) -> Float32Array:
    """Return what a code of 1 in each column adds to a score, over all the dense signals."""
    worth = np.empty(len(probe.shelf.steps), np.float32)
    for column in range(0, len(worth), LANES):
        sums = spread(0.0)
        for signal in range(DENSE):
            sums += load(probe.vectors, (signal, column)) * weights[signal]
        store(worth, column, sums * load(probe.shelf.steps, column))
    return worth


@kernel
def scores_of(
    probe: Probe, weights: Float32Array, worth: Float32Array, items: Int32Array
) -> Float32Array:
    """Return the weighted sum of each item's signals."""
    codes, scores = probe.shelf.codes, np.zeros(len(items), np.float32)
    for at in range(len(items)):
        item, coming = items[at], min(items[min(at + _AHEAD, len(items) - 1)], len(codes) - 1)
        prefetch(probe.shelf.labels, (coming, 0))
        for column in range(0, len(worth) + 1, CACHE_LINE):
            prefetch(codes, (coming, column))
        if item < len(codes):
            even = odd = spread(0.0)
            for column in range(0, len(worth), 2 * LANES):
                even += load(codes, (item, column)) * load(worth, column)
                odd += load(codes, (item, column + LANES)) * load(worth, column + LANES)
            score = total(even + odd) + weights[_LISTING] * _listing_signal(probe, item)
            for row in range(LINKED):
                score += weights[DENSE + row] * probe.linked[row, item]
            scores[at] = score
    return scores


@hot
def _listing_signal(probe: Probe, item: int) -> np.float32:
    lift = np.float32(0)
    for slot in range(SLOTS):
        lift += probe.label_lifts[probe.shelf.labels[item, slot]]
    return np.float32(lift * probe.shelf.label_scales[item])
