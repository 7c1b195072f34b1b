"""Why an item scored well: the signals that added most, and what of the user's is behind each."""

from typing import Literal, NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array, UInt32Array
from models_core.compiled import kernel
from models_core.ranking.history import History
from models_core.ranking.ranker import Ranker
from models_core.ranking.shelf import AUDIENCE, TEXT, Codes, Taste
from models_core.ranking.signals import Probe, Signal

ReasonKind = Literal[
    "reviewed_together",  # by people who also reviewed `item`
    "similar_audience",  # it draws the same kind of reviewers as `item`
    "similar_reviews",  # reviewers describe it as they do `item`
    "similar_listing",  # its title or categories are like those of `item`
    "aspect",  # it is strong on `aspect`, which the user writes about or asked for
    "your_words",  # reviewers describe it in the words of the user's own reviews
    "query",  # it matches the visitor's query
    "predicted_rating",  # the user is likely to rate it highly
    "popular",
]


class Reason(NamedTuple):
    """Something that raised an item's score."""

    kind: ReasonKind
    aspect: int | None = None
    item: int | None = None  # one that the user reviewed, and did not dislike


_SIGNALS: dict[ReasonKind, tuple[Signal, ...]] = {
    "similar_audience": (Signal.BROAD_AUDIENCE, Signal.FINE_AUDIENCE, Signal.NEIGHBOURS),
    "similar_reviews": (Signal.SIMILAR_TEXT,),
    "similar_listing": (Signal.SIMILAR_LISTING,),
    "aspect": (Signal.ASPECT_MATCH, Signal.ASKED_ASPECTS),
    "your_words": (Signal.OWN_TEXT, Signal.OWN_WORDS),
    "query": (Signal.QUERY_TEXT, Signal.QUERY_TERMS),
    "predicted_rating": (Signal.PREDICTED_RATING,),
    "popular": (Signal.POPULARITY, Signal.REGULARS),
}
_KINDS = tuple(_SIGNALS)
_PLAIN = tuple(map(Reason, _KINDS))
_GROUPING = np.array([[s in group for group in _SIGNALS.values()] for s in Signal], np.float32)
_BY_AUDIENCE, _BY_TEXT, _BY_LISTING, _BY_ASPECT, _BY_NEIGHBOUR = range(5)  # the first as in _KINDS
_NO_SOURCE = -1
_MOST_REASONS = 3
_LEAST_SHARE = 0.15  # of the first reason's part of the score, for another to be worth giving
_LEAST_COSINE = 0.1  # for two items to be called alike
_MOST_COMPARED = 48  # of a user's newest reviews, for one to name


def find_reasons(
    ranker: Ranker,
    probe: Probe,
    weights: Float32Array,
    history: History,
    taste: Taste,
    items: Int32Array,
    aspect_names: list[int | None],
) -> list[tuple[Reason, ...]]:
    """Return each item's reasons, strongest first. An aspect whose name is None is not named."""
    parts = ((probe.signals(items) - ranker.usual_signals) * weights) @ _GROUPING
    named = [name is not None for name in aspect_names]
    keenness = np.zeros_like(probe.shelf.steps)
    keenness[taste.aspect_columns] = (taste.interests - taste.usual_interests) * named
    sources = _sources(
        *probe.shelf[:3],
        *ranker.neighbours,
        probe.label_lifts,
        keenness,
        history.items[history.pulls > 0],
        items,
    )
    first_aspect, found = taste.aspect_columns.start, []
    orders = np.argsort(-parts, kind="stable").tolist()
    for order, part, source in zip(orders, parts.tolist(), sources.tolist(), strict=True):
        reasons: list[Reason] = []
        least = 0.0
        for kind in order:
            if part[kind] <= least or len(reasons) == _MOST_REASONS:
                break
            if kind > _BY_ASPECT:
                reasons.append(_PLAIN[kind])
            elif kind == _BY_AUDIENCE and source[_BY_NEIGHBOUR] != _NO_SOURCE:
                reasons.append(Reason("reviewed_together", None, source[_BY_NEIGHBOUR]))
            elif source[kind] == _NO_SOURCE:
                continue
            elif kind == _BY_ASPECT:
                reasons.append(Reason("aspect", aspect_names[source[kind] - first_aspect]))
            else:
                reasons.append(Reason(_KINDS[kind], None, source[kind]))
            least = least or _LEAST_SHARE * part[kind]
        found.append(tuple(reasons))
    return found


@kernel
def _sources(
    codes: Codes,
    steps: Float32Array,
    labels: UInt32Array,
    starts: Int64Array,
    neighbours: Int32Array,
    ties: Float32Array,
    lifts: Float32Array,
    keenness: Float32Array,
    liked: Int32Array,
    items: Int32Array,
) -> Int32Array:
    """Return the liked item, or the aspect's column, that does most for each item in each way."""
    sources = np.full((len(items), _BY_NEIGHBOUR + 1), _NO_SOURCE, np.int32)
    strongest = np.zeros((len(items), _BY_NEIGHBOUR + 1), np.float32)
    strongest[:, _BY_AUDIENCE] = strongest[:, _BY_TEXT] = _LEAST_COSINE
    row = np.empty(TEXT, np.float32)

    def offer(at: int, way: int, source: int, strength: float) -> None:
        if strength > strongest[at, way]:
            sources[at, way], strongest[at, way] = source, strength

    for at, item in enumerate(items):
        if item >= len(codes):
            continue
        for column in range(TEXT, len(steps)):
            if keenness[column] > 0:
                offer(
                    at, _BY_ASPECT, column, keenness[column] * steps[column] * codes[item, column]
                )
        for column in range(len(row)):
            row[column] = np.float32(codes[item, column]) * steps[column] ** 2
        label = labels[item, 0]
        for slot in range(labels.shape[1]):
            label = labels[item, slot] if lifts[labels[item, slot]] > lifts[label] else label
        for age in range(len(liked)):
            other = liked[len(liked) - 1 - age]
            if other == item or other >= len(codes):
                continue
            for slot in range(labels.shape[1]):
                if labels[other, slot] == label:
                    offer(at, _BY_LISTING, other, lifts[label])
            if age >= _MOST_COMPARED:
                if sources[at, _BY_LISTING] != _NO_SOURCE or lifts[label] <= 0:
                    break
                continue
            audience = text = tie = np.float32(0)
            for column in range(AUDIENCE):
                audience += row[column] * np.float32(codes[other, column])
            for column in range(AUDIENCE, TEXT):
                text += row[column] * np.float32(codes[other, column])
            if other < len(starts) - 1:
                for link in range(np.uint64(starts[other]), np.uint64(starts[other + 1])):
                    tie += ties[link] * np.float32(neighbours[link] == item)
            offer(at, _BY_AUDIENCE, other, audience)
            offer(at, _BY_TEXT, other, text)
            offer(at, _BY_NEIGHBOUR, other, tie)
    return sources
