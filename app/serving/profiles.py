"""What a user cares about, and how harshly they rate."""

from dataclasses import dataclass

from sqlalchemy import Connection

from app.errors import NotFoundError
from app.serving.people import Source, taste_of
from app.serving.view import View
from app.store.corpus import read_reviews
from app.store.folded import Subject
from models_core import analysis as core
from models_core.reviews import UNKNOWN


@dataclass(slots=True)
class Interest:
    """An aspect's share of this user's verdicts, beside its share of the average user's."""

    id: str
    name: str
    weight: float
    average_weight: float


@dataclass(slots=True)
class Profile:
    """`rating_offset` is how many stars above the average user they give the same item."""

    user_id: str
    aspects: list[Interest]
    rating_offset: float
    reviews: int
    source: Source
    model_version: int


def profile(connection: Connection, view: View, user_id: str) -> Profile:
    """Return a stored user's profile."""
    taste = taste_of(view, user_id)
    if taste.number == UNKNOWN:
        raise NotFoundError("There is no user with this id.")
    reviews = read_reviews(connection, Subject("user", taste.number).reviews)
    found = core.profile(view.model, taste.user, reviews)
    columns = (found.weights.tolist(), found.average_weights.tolist())
    return Profile(
        user_id=user_id,
        aspects=[
            Interest(aspect.id, aspect.name, *weights)
            for aspect, *weights in zip(view.model.aspects, *columns, strict=True)
        ],
        rating_offset=found.rating_offset,
        reviews=found.reviews,
        source=taste.source,
        model_version=view.version,
    )
