"""Lists of items: for a user, like an item, or matching some words.

`allowed` marks the items that may be listed, by number. A score depends neither on it nor on
`limit`, so a list can be paged by striking out what was served.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array
from models_core.model import Model, User
from models_core.prediction import predict_for, taste_of
from models_core.ranking.links import best
from models_core.ranking.reasons import Reason, ReasonKind, find_reasons
from models_core.ranking.shelf import REVIEWS
from models_core.ranking.signals import Signal

__all__ = ["Reason", "ReasonKind", "Recommendation", "recommend", "search_items", "similar_items"]

# An item's neighbours need not be good. A little popularity keeps out those alike only by chance.
_NEIGHBOURLY_SHARES = np.ones(len(Signal), np.float32)
_NEIGHBOURLY_SHARES[[Signal.PREDICTED_RATING, Signal.POPULARITY, Signal.REGULARS]] = 0, 0.2, 0.2
_SEARCH_POPULARITY = 0.002  # enough to order equal matches


class Recommendation(NamedTuple):
    """An item in a list."""

    item: int
    score: float  # orders the list
    predicted_rating: float  # on the site's scale
    reasons: tuple[Reason, ...]  # the strongest first; an aspect is an index into the model's


def recommend(model: Model, user: User, allowed: BoolArray, limit: int) -> list[Recommendation]:
    """Return the best allowed items for a user."""
    return _ranked(model, user, model.ranker.blend.weights(user.history.brevity), allowed, limit)


def similar_items(model: Model, item: int, allowed: BoolArray, limit: int) -> list[Recommendation]:
    """Return the allowed items that are most like this one, rated for the average user."""
    only = {"items": np.array([item], np.int32), "grades": np.ones(1, np.float32)}
    history = model.average_user.history._replace(**only)
    weights = model.ranker.blend.weights(history.brevity) * _NEIGHBOURLY_SHARES
    others = allowed.copy()
    others[item : item + 1] = False
    return _ranked(model, model.average_user._replace(history=history), weights, others, limit)


def search_items(model: Model, query: str, allowed: BoolArray, limit: int) -> list[Recommendation]:
    """Return the allowed items whose listing or reviews hold some of the words, best match first."""
    ranker = model.ranker
    shelf, terms = ranker.shelf, ranker.read_query(query, model.vocabulary).terms
    matches = ranker.index.match(terms, len(shelf.codes))[: len(allowed)]
    found = np.flatnonzero((matches > 0) & allowed[: len(matches)]).astype(np.int32)
    popularity = shelf.codes[found, REVIEWS] * shelf.steps[REVIEWS]
    scores = matches[found] + _SEARCH_POPULARITY * popularity
    places = best(scores, limit)
    reasons = [(Reason("query"),)] * len(places)
    return _listed(model, model.average_user, found[places], scores[places], reasons)


def _ranked(
    model: Model, user: User, weights: Float32Array, allowed: BoolArray, limit: int
) -> list[Recommendation]:
    taste = taste_of(model.predictor, user.row, asked=user.asked)
    probe = model.ranker.probe(user.history, taste)
    scores = probe.scores(weights, allowed)
    items = best(scores, limit)
    other = len(model.aspects) - 1
    names = [None if shown == other else shown for shown in model.shown_as.tolist()]
    reasons = find_reasons(model.ranker, probe, weights, user.history, taste, items, names)
    return _listed(model, user, items, scores[items], reasons)


def _listed(
    model: Model,
    user: User,
    items: Int32Array,
    scores: Float32Array,
    reasons: list[tuple[Reason, ...]],
) -> list[Recommendation]:
    ratings = predict_for(model, user, items)
    return list(map(Recommendation, items.tolist(), scores.tolist(), ratings.tolist(), reasons))
