"""Turns a user's history and taste into a probe."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import hot, inlined, kernel
from models_core.lanes import prefetch
from models_core.ranking.links import Links, Weighted
from models_core.ranking.shelf import (
    AUDIENCE,
    FACTORS,
    MEAN_RATING,
    NO_LABEL,
    REGULARS,
    REVIEWS,
    SLOTS,
    TEXT,
    Shelf,
    Taste,
)
from models_core.ranking.signals import DENSE, LINKED, Signal

_BROAD_COLUMNS = 32
_TEXT_WIDTH = TEXT - AUDIENCE
_AHEAD = 8  # rows: a long history's are scattered, and waiting for each took most of the time
_CACHE_LINE = 64
_LABEL_DOUBT = 50.0  # reviews' worth of belief that a user is no more drawn to a label than others


class Habits(NamedTuple):
    """What the site's reviewers tend to review."""

    neighbours: Links  # of each item
    companions: Float32Array  # maps a text vector to those of the items that go with it
    label_shares: Float32Array  # of all reviews, that are of an item with each label


@kernel
def aim(
    shelf: Shelf,
    habits: Habits,
    items_by_word: Links,
    pulling: Weighted,
    words: Weighted,
    prospects: Weighted,
    taste: Taste,
) -> tuple[Float32Array, Float32Array, Float32Array, Int32Array]:
    """Return the parts of a probe after its shelf. `pulling` holds the user's items."""
    items, pulls = pulling
    vectors = np.zeros((DENSE, len(shelf.steps)), np.float32)
    _point_at_likeness(shelf, habits.companions, pulling, vectors)
    _point_at_merits(taste, vectors)

    linked = np.zeros((LINKED, len(shelf.codes)), np.float32)
    share = 1 / max(len(pulls), 1)
    _follow(habits.neighbours, pulling, share, linked[Signal.NEIGHBOURS.value - DENSE])
    _follow(items_by_word, words, 1.0, linked[Signal.OWN_WORDS.value - DENSE])
    for at, item in enumerate(prospects.targets):
        linked[Signal.PROSPECTS.value - DENSE, item] = prospects.weights[at]

    liked, count = np.empty(len(pulls), np.int32), 0
    for at, item in enumerate(items):
        liked[count] = item
        count += pulls[at] > 0 and item < len(shelf.codes)
    return vectors, linked, _lift_labels(shelf, habits.label_shares, pulling), liked[:count]


@inlined
def _point_at_likeness(
    shelf: Shelf, companions: Float32Array, pulling: Weighted, vectors: Float32Array
) -> None:
    """Point toward the items that pull, and away from those that push."""
    # The sums of the items' likeness, and after it of their companions' text vectors.
    # They are two arrays, since the compiler cannot tell that two rows of one do not overlap.
    pulled = np.zeros(TEXT + _TEXT_WIDTH, np.float32)
    plain = np.zeros(TEXT + _TEXT_WIDTH, np.float32)
    codes = shelf.codes
    for at, item in enumerate(pulling.targets):
        coming = _coming(pulling, at, len(codes))
        for column in range(0, TEXT + 1, _CACHE_LINE):
            prefetch(codes, (coming, column))
        if item < len(codes):
            pull = pulling.weights[at]
            for column in range(TEXT):
                value = np.float32(codes[item, column])
                pulled[column] += pull * value
                plain[column] += value
    for sums in (pulled, plain):
        for column in range(TEXT):
            sums[column] *= shelf.steps[column]
        for column in range(_TEXT_WIDTH):
            total = np.float32(0)
            for source in range(_TEXT_WIDTH):
                total += companions[column, source] * sums[AUDIENCE + source]
            sums[TEXT + column] = total
    # The length comes from the plain sum, so that a lukewarm review pulls less than a warm one.
    for first, last in ((0, AUDIENCE), (AUDIENCE, TEXT), (TEXT, TEXT + _TEXT_WIDTH)):
        square = 1e-30
        for column in range(first, last):
            square += plain[column] ** 2
        for column in range(first, last):
            pulled[column] /= np.sqrt(square)
    for column in range(AUDIENCE):
        signal = Signal.BROAD_AUDIENCE if column < _BROAD_COLUMNS else Signal.FINE_AUDIENCE
        vectors[signal.value, column] = pulled[column]
    for column in range(AUDIENCE, TEXT):
        vectors[Signal.SIMILAR_TEXT.value, column] = pulled[column]
        vectors[Signal.COMPANION_TEXT.value, column] = pulled[column + _TEXT_WIDTH]


@hot
def _point_at_merits(taste: Taste, vectors: Float32Array) -> None:
    vectors[Signal.POPULARITY.value, REVIEWS] = vectors[Signal.REGULARS.value, REGULARS] = 1
    vectors[Signal.PREDICTED_RATING.value, MEAN_RATING] = 1
    for at, factor in enumerate(taste.factors):
        vectors[Signal.PREDICTED_RATING.value, FACTORS + at] = factor
    for at, interest in enumerate(taste.interests):
        column = FACTORS + len(taste.factors) + at
        if taste.asked:
            vectors[Signal.ASKED_ASPECTS.value, column] = interest
        else:
            vectors[Signal.ASPECT_MATCH.value, column] = interest - taste.usual_interests[at]


@hot
def _coming(rows: Weighted, at: int, count: int) -> int:
    """Return a row that will soon be read, within a table of `count`."""
    return min(int(rows.targets[min(at + _AHEAD, len(rows.targets) - 1)]), count - 1)


@hot
def _follow(links: Links, rows: Weighted, scale: float, sums: Float32Array) -> None:
    for at, row in enumerate(rows.targets):
        coming = _coming(rows, at, len(links.starts) - 1)
        for link in range(links.starts[coming], links.starts[coming + 1], _CACHE_LINE // 4):
            prefetch(links.targets, link)
            prefetch(links.weights, link)
        if row < len(links.starts) - 1:
            share = np.float32(scale * rows.weights[at])
            # Unsigned indices spare the check for negative ones.
            for link in range(np.uint64(links.starts[row]), np.uint64(links.starts[row + 1])):
                sums[np.uint32(links.targets[link])] += share * links.weights[link]


@inlined
def _lift_labels(shelf: Shelf, shares: Float32Array, pulling: Weighted) -> Float32Array:
    """Return the log of how much more often than others a user reviews each label, if they do."""
    items, labels = pulling.targets, shelf.labels
    counts, lifts = np.zeros(len(shares), np.float32), np.zeros(len(shares), np.float32)
    for at, item in enumerate(items):
        for slot in range(SLOTS if item < len(labels) else 0):
            counts[labels[item, slot]] += pulling.weights[at]
    counts[NO_LABEL] = 0
    for item in items:
        for slot in range(SLOTS if item < len(labels) else 0):
            label = labels[item, slot]
            if counts[label]:
                seen = abs(counts[label]) / shares[label] + _LABEL_DOUBT
                lift = max(np.log(np.float32(seen / (len(items) + _LABEL_DOUBT))), 0)
                lifts[label], counts[label] = lift if counts[label] > 0 else -lift, 0
    return lifts
