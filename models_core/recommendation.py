"""Lists of items: for a user, like an item, or matching some words.

`allowed` marks the items that may be listed, by number. A score depends neither on it nor on
`limit`, so a list can be paged by striking out what was served.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array, Int64Array
from models_core.aspects.digest import NO_WORD
from models_core.compiled import kernel
from models_core.jmars.fitting import Row
from models_core.jmars.parameters import Parameters, Vectors, vectors_of
from models_core.model import Model, User
from models_core.prediction import taste_of
from models_core.predictor import rate_for
from models_core.ranking.history import History
from models_core.ranking.links import Weighted, best
from models_core.ranking.probing import Seeker, Stock, aim
from models_core.ranking.reasons import Reason, ReasonKind, Scoring, choose_reasons, read_reasons
from models_core.ranking.shelf import REVIEWS
from models_core.ranking.shortlist import shortlist
from models_core.ranking.signals import Signal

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
    popularity = shelf.codes[: len(matches), REVIEWS] * shelf.steps[REVIEWS]
    found = (matches > 0) & allowed[: len(matches)]
    scores = np.where(found, matches + _SEARCH_POPULARITY * popularity, np.float32(-np.inf))
    items = best(scores, limit)
    ratings = model.predictor.rate(model.average_user.row, items).overall
    return _listed(model, items, scores[items], ratings, [(Reason("query"),)] * len(items))


def _ranked(
    model: Model, user: User, weights: Float32Array, allowed: BoolArray, limit: int
) -> list[Recommendation]:
    ranker, parameters = model.ranker, model.predictor.rater.parameters
    whom = ranker.seeker(user.history), user.row, user.asked
    rating_model = parameters, vectors_of(parameters.emphasis), model.named_as
    items, scores, ratings, codes = _rank(
        ranker.stock, *rating_model, *whom, weights, allowed, limit
    )
    return _listed(model, items, scores, ratings, read_reasons(codes, ranker.index.labels.names))


@kernel
def _rank(
    stock: Stock,
    parameters: Parameters,
    vectors: Vectors,
    aspect_names: Int32Array,
    seeker: Seeker,
    row: Row,
    asked: bool,
    weights: Float32Array,
    allowed: BoolArray,
    limit: int,
) -> tuple[Int32Array, Float32Array, Float32Array, Int64Array]:
    """Do it all in one call, since each return to Python costs as much as a step."""
    taste = taste_of(parameters, row, asked)
    probe = aim(stock, seeker, taste)
    items, scores = shortlist(probe, stock.sketches, weights, allowed, limit)
    scoring = Scoring(
        probe, weights, stock.usual_signals, stock.habits.neighbours, taste, aspect_names
    )
    ratings = rate_for(parameters, row, items, vectors).overall
    return items, scores, ratings, choose_reasons(scoring, items)


def _listed(
    model: Model,
    items: Int32Array,
    scores: Float32Array,
    ratings: Float32Array,
    reasons: Sequence[tuple[Reason, ...]],
) -> list[Recommendation]:
    """`ratings` are standardised."""
    stars = model.stars(ratings).tolist()
    return list(map(Recommendation, items.tolist(), scores.tolist(), stars, reasons))
