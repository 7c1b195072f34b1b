"""Lists of items: for a user, like an item, or matching some words.

`allowed` marks the items that may be listed, by number. A score depends neither on it nor on
`limit`, so a list can be paged by striking out what was served.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array
from models_core.aspects.digest import NO_WORD
from models_core.model import Model, User
from models_core.prediction import predict_for, taste_of
from models_core.ranking.history import History
from models_core.ranking.links import Weighted, best
from models_core.ranking.reasons import Reason, ReasonKind, find_reasons
from models_core.ranking.shelf import REVIEWS
from models_core.ranking.signals import Signal
from models_core.ranking.sources import NO_SOURCE

__all__ = ["Reason", "ReasonKind", "Recommendation", "recommend", "search_items", "similar_items"]

# What a user will review next is one thing, and what is like an item another, so these are not
# learned. A little popularity keeps out items that are alike only by chance.
_LIKENESS = {
    Signal.SIMILAR_TEXT: 3.0,
    Signal.OWN_WORDS: 0.15,  # here, the item's keywords
    Signal.SIMILAR_LISTING: 0.3,
    Signal.BROAD_AUDIENCE: 1.0,
    Signal.FINE_AUDIENCE: 1.0,
    Signal.NEIGHBOURS: 0.3,
    Signal.POPULARITY: 0.05,
}
_LIKENESS_WEIGHTS = np.array([_LIKENESS.get(signal, 0) for signal in Signal], np.float32)
_SEARCH_LABEL_WEIGHT = 0.5  # puts an item with a word in its title before those that it describes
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
    digests, row = model.digest_of(item)
    keywords = digests.keywords[row][digests.keywords[row] != NO_WORD]
    words = Weighted(keywords, np.ones(len(keywords), np.float32))
    fan = model.average_user._replace(
        history=History(np.array([item], np.int32), np.ones(1, np.float32), words)
    )
    others = allowed.copy()
    others[item : item + 1] = False
    # The fan's words are really those of the item's reviewers.
    renamed = {Reason("your_words"): Reason("similar_reviews", item=item)}
    return [
        each._replace(reasons=tuple(dict.fromkeys(renamed.get(r, r) for r in each.reasons)))
        for each in _ranked(model, fan, _LIKENESS_WEIGHTS, others, limit)
    ]


def search_items(model: Model, query: str, allowed: BoolArray, limit: int) -> list[Recommendation]:
    """Return the allowed items whose listing or reviews hold some of the words, best first."""
    ranker = model.ranker
    shelf, terms = ranker.shelf, ranker.read_query(query, model.vocabulary).terms
    matches = ranker.index.match(terms, len(shelf.codes), _SEARCH_LABEL_WEIGHT)[: len(allowed)]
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
    names = model.shown_as.copy()
    names[names == len(model.aspects) - 1] = NO_SOURCE  # "strong on other" would say nothing
    reasons = find_reasons(model.ranker, probe, weights, taste, items, names)
    return _listed(model, user, items, scores[items], reasons)


def _listed(
    model: Model,
    user: User,
    items: Int32Array,
    scores: Float32Array,
    reasons: Sequence[tuple[Reason, ...]],
) -> list[Recommendation]:
    ratings = predict_for(model, user, items)
    return list(map(Recommendation, items.tolist(), scores.tolist(), ratings.tolist(), reasons))
