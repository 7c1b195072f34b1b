"""Why an item scored well: the signals that added most to its score."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array
from models_core.compiled import hot, inlined
from models_core.ranking.links import Links
from models_core.ranking.shelf import AUDIENCE, TEXT, Taste
from models_core.ranking.signals import Probe, Signal, signals_of
from models_core.ranking.sources import NO_SOURCE, best_aspect, best_label, closest, namesake, tied

ReasonKind = Literal[
    "reviewed_together",  # by people who also reviewed `item`
    "similar_audience",  # it draws the same kind of reviewers as `item`
    "similar_reviews",  # reviewers describe it as they do `item`
    "similar_listing",  # its title or categories share `label` with those of `item`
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
    label: str | None = None  # the word that the two listings share, in lower case


_SIGNALS: dict[ReasonKind, tuple[Signal, ...]] = {
    "similar_audience": (
        Signal.BROAD_AUDIENCE,
        Signal.FINE_AUDIENCE,
        Signal.COMPANION_TEXT,
        Signal.NEIGHBOURS,
        Signal.PROSPECTS,
    ),
    "similar_reviews": (Signal.SIMILAR_TEXT,),
    "similar_listing": (Signal.SIMILAR_LISTING,),
    "aspect": (Signal.ASPECT_MATCH, Signal.ASKED_ASPECTS),
    "your_words": (Signal.OWN_TEXT, Signal.OWN_WORDS),
    "query": (Signal.QUERY_TEXT, Signal.QUERY_TERMS),
    "predicted_rating": (Signal.PREDICTED_RATING,),
    "popular": (Signal.POPULARITY, Signal.REGULARS),
}
_KINDS = get_args(ReasonKind)
_TOGETHER, _AUDIENCE, _TEXT, _LISTING, _ASPECT = range(5)  # the kinds that name something
_KIND_COUNT = len(_KINDS)
_KIND_OF = np.array([_KINDS.index(k) for s in Signal for k in _SIGNALS if s in _SIGNALS[k]])
_MOST_REASONS = 3
_LEAST_SHARE = 0.15  # of the first reason's part of the score, for another to be worth giving


class Scoring(NamedTuple):
    """How some items were scored."""

    probe: Probe
    weights: Float32Array
    usual_signals: Float32Array
    neighbours: Links
    taste: Taste
    aspect_names: Int32Array  # an aspect that is named NO_SOURCE is no reason


def read_reasons(codes: Int64Array, labels: Sequence[str]) -> list[tuple[Reason, ...]]:
    """Decode what `choose_reasons` found."""
    return [
        tuple([_decoded(code, labels[label]) for code in row if code])
        for label, *row in codes.tolist()
    ]


@lru_cache(maxsize=1 << 14)
def _decoded(code: int, label: str) -> Reason:
    source, kind = divmod(code - 1, _KIND_COUNT)
    return Reason(
        _KINDS[kind],
        source if kind == _ASPECT else None,
        source if kind < _ASPECT else None,
        label if kind == _LISTING else None,
    )


@inlined
def choose_reasons(scoring: Scoring, items: Int32Array) -> Int64Array:
    """Return for each item the label that its reasons name, then their codes, strongest first."""
    signals = signals_of(scoring.probe, items)
    codes = np.zeros((len(items), 1 + _MOST_REASONS), np.int64)
    for at, item in enumerate(items):
        parts = np.zeros(_KIND_COUNT, np.float32)
        for signal, weight in enumerate(scoring.weights):
            parts[_KIND_OF[signal]] += weight * (
                signals[at, signal] - scoring.usual_signals[signal]
            )
        given, least = 0, 0.0
        while given < _MOST_REASONS:
            largest = 0
            for kind in range(_KIND_COUNT):
                largest = kind if parts[kind] > parts[largest] else largest
            if not parts[largest] > least:
                break
            kind, source = _source(scoring, item, largest)
            if source != NO_SOURCE:
                codes[at, 1 + given] = 1 + kind + _KIND_COUNT * source
                if kind == _LISTING:
                    codes[at, 0] = best_label(scoring.probe, item)
                given += 1
                least = max(least, _LEAST_SHARE * parts[largest])
            parts[largest] = 0
    return codes


@hot
def _source(scoring: Scoring, item: int, kind: int) -> tuple[int, int]:
    """Return what a reason should name. A shared reviewer makes an audience a firmer kind."""
    probe = scoring.probe
    if kind == _AUDIENCE:
        source = tied(probe, scoring.neighbours, item)
        if source != NO_SOURCE:
            return _TOGETHER, source
        return kind, closest(probe, item, 0, AUDIENCE)
    if kind == _TEXT:
        return kind, closest(probe, item, AUDIENCE, TEXT)
    if kind == _LISTING:
        return kind, namesake(probe, item)
    if kind == _ASPECT:
        return kind, best_aspect(probe, item, scoring.taste, scoring.aspect_names)
    return kind, 0
