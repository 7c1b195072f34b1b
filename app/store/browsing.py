"""Reading reviews and users a few at a time, for answers over HTTP."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from app.ingest.records import Review
from app.store.corpus import MODELLED_TEXT
from app.store.folded import Subject
from app.store.tables import items, reviews, users
from app.store.writes import REVIEWS

Revision = tuple[int, int]
"""A review's number and revision, which together name one text."""

_NUMBERED = reviews.c.number.in_(sa.bindparam("numbers", expanding=True))
_TEXTS = sa.select(reviews.c.number, reviews.c.revision, MODELLED_TEXT).where(_NUMBERED)
_ROWS = REVIEWS.add_columns(
    *reviews.c["number", "revision", "position", "user_number", "item_number"]
)


class ReviewRow(NamedTuple):
    """A review, and its place in the store."""

    review: Review
    number: int
    revision: int
    position: int
    user_number: int | None
    item_number: int

    @property
    def subjects(self) -> list[Subject]:
        """Its item, and its user unless it is anonymous."""
        user = [] if self.user_number is None else [Subject("user", self.user_number)]
        return [Subject("item", self.item_number), *user]


class UserRow(NamedTuple):
    """A user, and how many reviews they have written."""

    number: int
    user_id: str
    reviews: int


def read_texts(connection: sa.Connection, numbers: Collection[int]) -> dict[Revision, str]:
    """Return the present text of those of the reviews that still exist."""
    rows = connection.execute(_TEXTS, {"numbers": list(numbers)})
    return {(number, revision): text for number, revision, text in rows}


def read_rows(connection: sa.Connection, numbers: Collection[int]) -> dict[Revision, ReviewRow]:
    """Return those of the reviews that still exist."""
    rows = _review_rows(connection, _ROWS.where(_NUMBERED).params(numbers=list(numbers)))
    return {(row.number, row.revision): row for row in rows}


def list_reviews(
    connection: sa.Connection,
    limit: int,
    *,
    before: int | None = None,
    review_id: str | None = None,
    user_id: str | None = None,
    item_id: str | None = None,
) -> list[ReviewRow]:
    """Return reviews, the last to arrive first."""
    page = sa.select(reviews.c.number).order_by(reviews.c.number.desc()).limit(limit)
    if before is not None:
        page = page.where(reviews.c.number < before)
    if review_id is not None:
        page = page.where(reviews.c.review_id == review_id)
    if user_id is not None:
        page = page.where(reviews.c.user_number == _number(users.c.user_id, user_id))
    if item_id is not None:
        page = page.where(reviews.c.item_number == _number(items.c.item_id, item_id))
    rows = read_rows(connection, connection.scalars(page).all())
    return sorted(rows.values(), key=lambda row: -row.number)


def list_users(
    connection: sa.Connection, limit: int, *, after: int | None = None, containing: str = ""
) -> list[UserRow]:
    """Return users in the order of their arrival."""
    written = sa.select(sa.func.count()).where(reviews.c.user_number == users.c.number)
    query = sa.select(users.c.number, users.c.user_id, written.scalar_subquery())
    if after is not None:
        query = query.where(users.c.number > sa.literal(after, sa.BigInteger))
    if containing:
        query = query.where(users.c.user_id.icontains(containing, autoescape=True))
    rows = connection.execute(query.order_by(users.c.number).limit(limit))
    return [UserRow(*row) for row in rows]


def _number(column: sa.Column[str], value: str) -> sa.ScalarSelect[int]:
    return sa.select(column.table.c.number).where(column == value).scalar_subquery()


def _review_rows(connection: sa.Connection, query: sa.Executable) -> list[ReviewRow]:
    fields = len(Review._fields)
    return [ReviewRow(Review(*row[:fields]), *row[fields:]) for row in connection.execute(query)]
