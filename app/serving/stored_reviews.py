"""Reviews as the store has them: listed, and ranked by how their text contradicts their stars."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from app.serving.cursors import cut_page, last_number
from app.serving.requests import Id, Paging
from app.serving.view import View
from app.store.browsing import ReviewRow, list_reviews, read_rows
from app.store.folded import coverage, ever_failed


class ReviewFilters(Paging):
    """Which reviews to list."""

    user_id: Id | None = None
    item_id: Id | None = None
    review_id: Id | None = None


@dataclass(slots=True)
class StoredReview:
    """`folded_in` says that the model which answers has taken this revision in."""

    review_id: str
    item_id: str
    user_id: str | None
    rating: float
    title: str
    text: str
    created_at: datetime | None
    aspect_ratings: dict[str, float] | None
    folded_in: bool


@dataclass(slots=True)
class StoredReviews:
    """Reviews, the last to arrive first."""

    reviews: list[StoredReview]
    next_cursor: str | None
    model_version: int | None


@dataclass(slots=True)
class Anomaly(StoredReview):
    """A review whose text reads like `implied_rating`."""

    implied_rating: float


@dataclass(slots=True)
class Anomalies:
    """Reviews that the training found at odds with their stars, the worst first."""

    anomalies: list[Anomaly]
    next_cursor: str | None
    model_version: int


def stored_reviews(connection: Connection, view: View, filters: ReviewFilters) -> StoredReviews:
    """Return a page of reviews."""
    rows = list_reviews(
        connection,
        filters.limit + 1,
        before=last_number("reviews", filters.cursor),
        review_id=filters.review_id,
        user_id=filters.user_id,
        item_id=filters.item_id,
    )
    page, cursor = cut_page("reviews", rows, filters.limit, lambda row: row.number)
    reviews = [StoredReview(**fields) for fields in _described(connection, view, page)]
    return StoredReviews(reviews, cursor, view.loaded_version)


def anomalies(connection: Connection, view: View, paging: Paging) -> Anomalies:
    """Return a page of anomalies, without those that have since been edited or deleted."""
    found, list_name = view.model.anomalies, f"anomalies of {view.version}"
    last = last_number(list_name, paging.cursor)
    ranks = range(0 if last is None else last + 1, len(found.reviews))
    standing: list[tuple[int, ReviewRow]] = []
    while ranks and len(standing) <= paging.limit:
        batch, ranks = ranks[: paging.limit + 1], ranks[paging.limit + 1 :]
        texts = {rank: (int(found.reviews[rank]), int(found.revisions[rank])) for rank in batch}
        rows = read_rows(connection, [number for number, _ in texts.values()])
        standing += [(rank, rows[text]) for rank, text in texts.items() if text in rows]
    page, cursor = cut_page(list_name, standing, paging.limit, lambda each: each[0])
    described = _described(connection, view, [row for _, row in page])
    shown = [
        Anomaly(**fields, implied_rating=float(found.implied_ratings[rank]))
        for (rank, _), fields in zip(page, described, strict=True)
    ]
    return Anomalies(shown, cursor, view.version)


def _described(connection: Connection, view: View, rows: list[ReviewRow]) -> list[dict[str, Any]]:
    """Return the fields of `StoredReview`.

    A review may have been folded in ahead of a backlog, or left behind by a failure.
    """
    through, covers = 0, {}
    if live := view.loaded:
        version, trained = live.stored.version, live.stored.trained_through
        through = live.folded_through
        if later := {subject for row in rows if row.position > trained for subject in row.subjects}:
            states = coverage(connection, version, later, known_by=live.position)
            covers = {each: max(through, last) for each, last in states.items()}
            for each in ever_failed(connection, version, later):
                covers[each] = states.get(each, trained)

    def folded_in(row: ReviewRow) -> bool:
        return all(row.position <= covers.get(each, through) for each in row.subjects)

    return [row.review._asdict() | {"folded_in": folded_in(row)} for row in rows]
