"""Reviews and items as they arrive, from a file or over HTTP, and what became of each."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any, Literal, NamedTuple

Status = Literal["created", "updated", "unchanged", "rejected"]


class Review(NamedTuple):
    """A review, on the site's own scale. Without a `user_id` it is anonymous.

    In an edit, a text, title, date or marks that are None keep their stored value.
    """

    item_id: str
    rating: float
    user_id: str | None = None
    text: str | None = ""
    title: str | None = ""
    created_at: datetime | None = None
    review_id: str | None = None
    aspect_ratings: Mapping[str, float] | None = None


class Item(NamedTuple):
    """A catalogue entry. A field that is None keeps its stored value."""

    item_id: str
    title: str | None = None
    categories: Sequence[str] | None = None
    hidden: bool | None = None
    attributes: Mapping[str, Any] | None = None


class Outcome(NamedTuple):
    """What a write did with one review or item."""

    status: Status
    id: str
    cause: str | None = None


def as_columns(reviews: Sequence[Review]) -> dict[str, Sequence[Any]]:
    """Return the values of each field. Whole columns are far quicker to check and to store."""
    return {name: list(map(itemgetter(at), reviews)) for at, name in enumerate(Review._fields)}
