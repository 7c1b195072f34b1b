"""Turns a user's history and taste into a probe."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import hot, inlined, kernel
from models_core.lanes import CACHE_LINE, LANES, load, prefetch, store
from models_core.ranking.history import pulls_of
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
from models_core.ranking.shortlist import Sketches
from models_core.ranking.signals import DENSE, LINKED, Probe, Signal

_BROAD_COLUMNS = 32
_TEXT_WIDTH = TEXT - AUDIENCE
_AHEAD = 8  # rows: a long history's are scattered, and waiting for each took most of the time
_LABEL_DOUBT = 50.0  # reviews' worth of belief that a user is no more drawn to a label than others


class Habits(NamedTuple):
    """What the site's reviewers tend to review."""

    neighbours: Links  # of each item
    companions: Float32Array  # maps a text vector to those of the items that go with it
    label_shares: Float32Array  # of all reviews, that are of an item with each label


class Stock(NamedTuple):
    """What kernels need of a ranker."""

    shelf: Shelf
    habits: Habits
    items_by_word: Links
    usual_signals: Float32Array
    sketches: Sketches


class Seeker(NamedTuple):
    """What kernels need of a history. An array is empty where it says nothing."""

    graded: Weighted
    brevity: float
    words: Weighted
    prospects: Weighted
    own_text: Float32Array
    query_text: Float32Array
    query_matches: Float32Array  # of each item


@kernel
def aim(stock: Stock, seeker: Seeker, taste: Taste) -> Probe:
    """Prepare to score items for someone."""
    shelf, habits, items = stock.shelf, stock.habits, seeker.graded.targets
    pulls = pulls_of(seeker.graded.weights, seeker.brevity)
    pulling = Weighted(items, pulls)
    vectors = np.zeros((DENSE, len(shelf.steps)), np.float32)
    _point_at_likeness(shelf, habits.companions, pulling, vectors)
    _point_at_merits(taste, vectors)
    _copy(seeker.own_text, vectors, Signal.OWN_TEXT.value, AUDIENCE)
    _copy(seeker.query_text, vectors, Signal.QUERY_TEXT.value, AUDIENCE)

    linked = np.zeros((LINKED, len(shelf.codes) + LANES), np.float32)
    share = 1 / max(len(pulls), 1)
    _follow(habits.neighbours, pulling, share, linked[Signal.NEIGHBOURS.value - DENSE])
    _follow(stock.items_by_word, seeker.words, 1.0, linked[Signal.OWN_WORDS.value - DENSE])
    for at, item in enumerate(seeker.prospects.targets):
        linked[Signal.PROSPECTS.value - DENSE, item] = seeker.prospects.weights[at]
    _copy(seeker.query_matches, linked, Signal.QUERY_TERMS.value - DENSE, 0)

    liked, count = np.empty(len(pulls), np.int32), 0
    for at, item in enumerate(items):
        liked[count] = item
        count += pulls[at] > 0 and item < len(shelf.codes)
    lifts, lifted = _lift_labels(shelf, habits.label_shares, pulling)
    return Probe(shelf, vectors, linked, lifts, lifted, liked[:count])


@hot
def _copy(values: Float32Array, table: Float32Array, row: int, first: int) -> None:
    for at in range(min(len(values), table.shape[1] - first)):
        table[row, first + at] = values[at]


@inlined
def _point_at_likeness(
    shelf: Shelf, companions: Float32Array, pulling: Weighted, vectors: Float32Array
) -> None:
    """Point toward the items that pull, and away from those that push."""
    # The sums of the items' likeness, and after it of their companions' text vectors.
    pulled = np.zeros(TEXT + _TEXT_WIDTH, np.float32)
    plain = np.zeros(TEXT + _TEXT_WIDTH, np.float32)
    codes = shelf.codes
    for at, item in enumerate(pulling.targets):
        coming = _coming(pulling, at, len(codes))
        for column in range(0, TEXT + 1, CACHE_LINE):
            prefetch(codes, (coming, column))
        if item < len(codes):
            pull = pulling.weights[at]
            for column in range(0, TEXT, LANES):
                values = load(codes, (item, column))
                store(pulled, column, load(pulled, column) + values * pull)
                store(plain, column, load(plain, column) + values)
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
        for link in range(links.starts[coming], links.starts[coming + 1], CACHE_LINE // 4):
            prefetch(links.targets, link)
            prefetch(links.weights, link)
        if row < len(links.starts) - 1:
            share = np.float32(scale * rows.weights[at])
            # Unsigned indices spare the check for negative ones.
            for link in range(np.uint64(links.starts[row]), np.uint64(links.starts[row + 1])):
                sums[np.uint32(links.targets[link])] += share * links.weights[link]


@inlined
def _lift_labels(
    shelf: Shelf, shares: Float32Array, pulling: Weighted
) -> tuple[Float32Array, Int32Array]:
    """Return the log of how much more often than others a user reviews each label, if they do.

    Also return the labels that they review at all.
    """
    items, labels = pulling.targets, shelf.labels
    lifts, met = np.zeros(len(shares), np.float32), np.zeros(len(shares), np.bool_)
    lifted, count = np.empty(SLOTS * len(items), np.int32), 0
    met[NO_LABEL] = True
    for at, item in enumerate(items):
        prefetch(labels, (_coming(pulling, at, len(labels)), 0))
        for slot in range(SLOTS if item < len(labels) else 0):
            lifted[count] = label = labels[item, slot]
            count += not met[label]
            met[label] = True
            lifts[label] += pulling.weights[at] * np.float32(label != NO_LABEL)
    for at in range(count):
        pull = lifts[lifted[at]]
        seen = abs(pull) / shares[lifted[at]] + _LABEL_DOUBT
        lift = np.log(np.float32(max(seen / (len(items) + _LABEL_DOUBT), 1)))
        lifts[lifted[at]] = lift if pull > 0 else -lift
    return lifts, lifted[:count]
