"""Lists of items: for a user, like an item, or matching some words."""

from typing import Literal, NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array
from models_core.model import Model, User
from models_core.prediction import predict
from models_core.reviews import UNKNOWN

ReasonKind = Literal[
    "reviewed_together",  # by people who also reviewed `item`
    "similar_reviews",  # reviewers describe it as they do `item`
    "similar_listing",  # its title or categories are like those of `item`
    "your_words",  # reviewers describe it in the words of the user's own reviews
    "query",  # it matches the visitor's query
    "aspect",  # it is strong on `aspect`, which the user writes about or asked for
    "predicted_rating",  # the user is likely to rate it highly
    "popular",
]


class Reason(NamedTuple):
    """Something that raised an item's score."""

    kind: ReasonKind
    aspect: int | None = None  # an index into the model's aspects
    item: int | None = None


class Recommendation(NamedTuple):
    """An item in a list."""

    item: int
    score: float  # orders the list
    predicted_rating: float  # on the site's scale
    reasons: tuple[Reason, ...]  # the strongest first


def recommend(model: Model, user: User, allowed: BoolArray, limit: int) -> list[Recommendation]:
    """Return the best allowed items. A longer list begins with the shorter one."""
    return _listed(model, user, model.ranker.scores(user.history), allowed, limit)


def similar_items(model: Model, item: int, allowed: BoolArray, limit: int) -> list[Recommendation]:
    """Return the allowed items that are most like this one, rated for the average user."""
    profiles = model.ranker.profiles.items
    scores = profiles @ profiles[item : item + 1].sum(axis=0)
    scores[item : item + 1] = -np.inf
    return _listed(model, model.average_user, scores, allowed, limit)


def search_items(model: Model, query: str, allowed: BoolArray, limit: int) -> list[Recommendation]:
    """Return the allowed items that match the query, rated for the average user."""
    found = [query.casefold() in title for title in model.ranker.titles]
    scores = np.where(found, model.ranker.popularity, -np.inf)
    return _listed(model, model.average_user, scores, allowed, limit)


def _listed(
    model: Model, user: User, scores: Float32Array, allowed: BoolArray, limit: int
) -> list[Recommendation]:
    items: Int32Array = np.flatnonzero(allowed[: len(scores)]).astype(np.int32)
    items = items[np.isfinite(scores[items])]
    items = items[np.argsort(-scores[items], kind="stable")[:limit]]
    ratings = predict(model, np.full(len(items), UNKNOWN, np.int32), items, user)
    rows = zip(items.tolist(), scores[items].tolist(), ratings.tolist(), strict=True)
    return [Recommendation(*row, (Reason("popular"),)) for row in rows]
