"""From whoever a request describes to the model's state for them."""

from typing import Literal, NamedTuple

import numpy as np

from app.errors import InvalidError
from app.serving.requests import Visitor
from app.serving.view import View
from models_core.fold_in import visitor as fold_in_visitor
from models_core.model import User
from models_core.reviews import UNKNOWN, Reviews

Source = Literal[
    "user",  # a stored user, with whatever the request adds
    "visitor",
    "average_user",  # the request describes nobody
    "unknown_user",  # the model has nothing on this id, so it answers for the average user
]


class Taste(NamedTuple):
    """Whom an answer is for."""

    user: User
    source: Source
    number: int = UNKNOWN


def taste_of(view: View, user_id: str | None, visitor: Visitor | None = None) -> Taste:
    """Return the state of a user, a visitor, both in one, or neither."""
    model = view.model
    number = UNKNOWN if user_id is None else view.users.number(user_id)
    stored = None if number == UNKNOWN else model.user(number)
    if visitor and visitor.described:
        weights = _aspect_weights(view, visitor)
        user = fold_in_visitor(
            model, _reviews(view, visitor), aspect_weights=weights, query=visitor.query, base=stored
        )
        return Taste(user, "visitor" if stored is None else "user", number)
    if stored is not None:
        return Taste(stored, "user", number)
    return Taste(model.average_user, "average_user" if user_id is None else "unknown_user", number)


def check_rating(view: View, rating: float) -> None:
    """Refuse a rating that the site could not have taken."""
    low, high = view.scale or view.model.scale
    if not low <= rating <= high:
        raise InvalidError(f"The rating {rating:g} is outside the scale of {low:g} to {high:g}.")


def _reviews(view: View, visitor: Visitor) -> Reviews:
    given, catalogue = visitor.reviews, view.catalogue
    for review in given:
        check_rating(view, review.rating)
    return Reviews(
        numbers=np.full(len(given), UNKNOWN, np.int64),
        revisions=np.zeros(len(given), np.int32),
        users=np.full(len(given), UNKNOWN, np.int32),
        items=np.array([catalogue.number(review.item_id) for review in given], np.int32),
        ratings=np.array([review.rating for review in given], np.float32),
        texts=[review.text or "" for review in given],
    )


def _aspect_weights(view: View, visitor: Visitor) -> dict[int, float]:
    if not visitor.aspect_weights:
        return {}
    aspects = view.model.aspects
    indices = {aspect.id.casefold(): index for index, aspect in enumerate(aspects)}
    indices |= {aspect.name.casefold(): index for index, aspect in enumerate(aspects)}
    for name in visitor.aspect_weights:
        if name.casefold() not in indices:
            names = ", ".join(aspect.name for aspect in aspects)
            raise InvalidError(f"There is no aspect {name!r}. The aspects are: {names}.")
    largest = max(visitor.aspect_weights.values())
    weights = visitor.aspect_weights.items() if largest else ()
    return {indices[name.casefold()]: weight / largest for name, weight in weights}
