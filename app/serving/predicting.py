"""Predicted ratings for pairs of a user and an item."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired

import numpy as np
from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from app.serving.limits import MAX_PAIRS
from app.serving.people import Source, taste_of
from app.serving.requests import Id, Visitor
from app.serving.view import View
from models_core.prediction import predict
from models_core.reviews import UNKNOWN

PairSource = Literal[Source, "unknown_item", "unknown_user_and_item"]


@with_config(ConfigDict(extra="forbid"))
class Pair(TypedDict):
    """Without a `user_id`, it is about the visitor, or else the average user."""

    user_id: NotRequired[Id | None]
    item_id: Id


class PredictionRequest(Visitor):
    """Pairs to predict, and a visitor for those that name no user."""

    pairs: Annotated[list[Pair], Field(max_length=MAX_PAIRS)]


@dataclass(slots=True)
class Prediction:
    """`source` says whom it is for, and which of the ids the model has nothing on."""

    user_id: str | None
    item_id: str
    predicted_rating: float
    source: PairSource


@dataclass(slots=True)
class Predictions:
    """One prediction for each pair, in order."""

    predictions: list[Prediction]
    model_version: int


def predictions(view: View, request: PredictionRequest) -> Predictions:
    """Predict every pair."""
    model, stranger = view.model, taste_of(view, None, request)
    user_ids = [pair.get("user_id") for pair in request.pairs]
    item_ids = [pair["item_id"] for pair in request.pairs]
    users = [UNKNOWN if user_id is None else view.users.number(user_id) for user_id in user_ids]
    items = [view.catalogue.number(item_id) for item_id in item_ids]

    user_array, item_array = np.array(users, np.int32), np.array(items, np.int32)
    ratings = predict(model, user_array, item_array)
    if request.described:
        theirs = np.array([user_id is None for user_id in user_ids], np.bool_)
        ratings[theirs] = predict(model, user_array[theirs], item_array[theirs], stranger.user)

    sources = _sources(view, stranger.source, user_ids, users, items)
    return Predictions(
        list(map(Prediction, user_ids, item_ids, ratings.tolist(), sources)), view.version
    )


def _sources(
    view: View, stranger: Source, user_ids: Sequence[str | None], users: list[int], items: list[int]
) -> list[PairSource]:
    model = view.model
    known_users = {user for user in set(users) - {UNKNOWN} if model.knows_user(user)}
    known_items = {item for item in set(items) - {UNKNOWN} if model.knows_item(item)}

    def source(user_id: str | None, user: int, item: int) -> PairSource:
        if user_id is not None and user not in known_users:
            return "unknown_user" if item in known_items else "unknown_user_and_item"
        if item not in known_items:
            return "unknown_item"
        return stranger if user_id is None else "user"

    return list(map(source, user_ids, users, items))
