"""Finds the best items exactly, while scoring few of them.

An item's *sketch* is one cache line: its leading columns, and the length of each run of the others.
By Cauchy and Schwarz that puts a ceiling on its score, and most ceilings are too low for the list.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array
from models_core.compiled import hot, inlined, kernel
from models_core.lanes import BYTE_ROW, LANES, byte_products, load, store
from models_core.ranking.links import Links, best
from models_core.ranking.shelf import AUDIENCE, FACTORS, LARGEST_CODE, TEXT, Codes, Shelf
from models_core.ranking.signals import DENSE, LINKED, Probe, Signal, scores_of, worth_of_codes

# Both vectors have their columns in order of singular value, so a sketch keeps those up to these.
_AUDIENCE_CUT, _TEXT_CUT = 36, AUDIENCE + 22
_KEPT = np.r_[:_AUDIENCE_CUT, AUDIENCE:_TEXT_CUT, TEXT:FACTORS]
_RUNS = ((_AUDIENCE_CUT, AUDIENCE), (_TEXT_CUT, TEXT), (FACTORS, 1 << 30))  # the last, to the end
_LARGEST_WHOLE = 2**14  # fits an int16, and a row's products with it add up within an int32
_SPARE = 4  # items beyond a list's length whose scores are tried for the bar


class Sketches(NamedTuple):
    """Of the shelf that training left."""

    codes: Codes  # (items, BYTE_ROW), and a vector's padding
    run_steps: Float32Array  # the length that a code of 1 stands for
    bearers: Links  # of each label
    stale: BoolArray  # of each item: it has changed since, and is always scored


def sketch(shelf: Shelf, bearers: Links) -> Sketches:
    """Sketch every item."""
    count = len(shelf.codes)
    runs = [(shelf.codes[:, first:last], shelf.steps[first:last]) for first, last in _RUNS]
    lengths = np.sqrt([np.einsum("ij,j,ij->i", codes, steps**2, codes) for codes, steps in runs]).T
    run_steps = lengths.max(axis=0, initial=1e-6) / np.float32(LARGEST_CODE - 1)
    codes = np.zeros((count + LANES, BYTE_ROW), np.int8)
    codes[:count, : len(_KEPT)] = shelf.codes.take(_KEPT, axis=1)
    codes[:count, len(_KEPT) :] = np.ceil(lengths / run_steps)
    return Sketches(codes, run_steps, bearers, np.zeros(count, np.bool_))


@kernel
def shortlist(
    probe: Probe, sketches: Sketches, weights: Float32Array, allowed: BoolArray, count: int
) -> tuple[Int32Array, Float32Array]:
    """Return the best allowed items in order, and their scores. Of equals, the first wins."""
    worth, size = worth_of_codes(probe, weights), len(allowed)
    ceilings, sketched = np.zeros(size + LANES, np.float32), min(len(sketches.stale), size)
    _find_ceilings(probe, sketches, weights, worth, ceilings, sketched)
    for item in range(size):
        ceilings[item] = ceilings[item] if allowed[item] else np.float32(-np.inf)
    # Any items' scores set a bar that the last on the list will reach.
    tried = scores_of(probe, weights, worth, best(ceilings[:size], count + _SPARE))
    bar = np.float32(np.inf)
    for place in best(tried, count):
        bar = tried[place]
    items, found = np.empty(size + 1, np.int32), 0
    hopeful = np.zeros(size // LANES + 1, np.uint64)  # a byte for each item, to skip eight at once
    marks = hopeful.view(np.bool_)
    for item in range(sketched):
        marks[item] = (ceilings[item] >= bar) | (sketches.stale[item] & allowed[item])
    for item in range(sketched, size):
        marks[item] = allowed[item]
    for block in range(len(hopeful)):
        if hopeful[block]:
            for item in range(np.uint64(LANES * block), np.uint64(LANES * block + LANES)):
                items[found] = item
                found += marks[item]
    scores = scores_of(probe, weights, worth, items[:found])
    chosen = best(scores, count)
    chosen_scores = np.empty(len(chosen), np.float32)
    for at, place in enumerate(chosen):
        chosen[at], chosen_scores[at] = items[place], scores[place]
    return chosen, chosen_scores


@inlined
def _find_ceilings(
    probe: Probe,
    sketches: Sketches,
    weights: Float32Array,
    worth: Float32Array,
    ceilings: Float32Array,
    count: int,
) -> None:
    """Write a number that its score cannot exceed for each of the first so many items."""
    whole = np.empty(BYTE_ROW, np.int16)
    unit = _round_worth(worth, probe.shelf.steps, sketches.run_steps, whole)
    rounding = unit * np.float32(BYTE_ROW * LARGEST_CODE) + np.float32(1e-4)
    for first in range(0, count, LANES):
        sums = byte_products(sketches.codes, (first, 0), whole) * unit + rounding
        for row in range(LINKED):
            sums += load(probe.linked, (row, first)) * weights[DENSE + row]
        store(ceilings, first, sums)
    _add_labels(probe, sketches.bearers, weights[Signal.SIMILAR_LISTING.value], ceilings, count)


@inlined
def _round_worth(
    worth: Float32Array, steps: Float32Array, run_steps: Float32Array, whole: np.ndarray
) -> np.float32:
    """Weigh a sketch's columns by whole numbers, which multiply fastest, and return their unit."""
    exact, unit = np.empty(BYTE_ROW, np.float32), np.float32(1e-12)
    for at in range(len(_KEPT)):
        exact[at] = worth[_KEPT[at]]
    for run, (first, last) in enumerate(_RUNS):
        square = 0.0
        for column in range(first, min(last, len(worth))):
            square += (worth[column] / steps[column]) ** 2
        exact[len(_KEPT) + run] = np.sqrt(square) * run_steps[run]
    for at in range(BYTE_ROW):
        unit = max(unit, abs(exact[at]) / np.float32(_LARGEST_WHOLE))
    for at in range(BYTE_ROW):
        whole[at] = np.rint(exact[at] / unit)
    return unit


@hot
def _add_labels(
    probe: Probe, bearers: Links, weight: float, ceilings: Float32Array, count: int
) -> None:
    """Count every label that speaks for an item, though only those in its slots will."""
    for label in probe.lifted:
        gain = weight * probe.label_lifts[label]
        if gain > 0:
            first, last = bearers.starts[label], bearers.starts[label + 1]
            for link in range(np.uint64(first), np.uint64(last)):
                item = np.uint32(bearers.targets[link])
                if item < count:
                    ceilings[item] += gain * probe.shelf.label_scales[item]
