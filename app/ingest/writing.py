"""The one path by which reviews and items enter the store, from files and over HTTP alike."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC
from hashlib import blake2b
from typing import Generic, NamedTuple, TypeVar
from uuid import uuid4

import numpy as np
from sqlalchemy import Connection

from app.ingest.checks import item_fault, review_faults
from app.ingest.dates import as_utc
from app.ingest.records import Item, Outcome, Review, Status
from app.ingest.scales import posted_scale
from app.store import site, writes
from app.store.changes import Change, log_changes
from app.store.database import Database
from app.store.tables import now
from models_core.reviews import Scale

Record = TypeVar("Record", Review, Item)

_NO_SCALE = "these first ratings do not show the rating scale; set it with PUT /v1/admin/scale"


class Plan(NamedTuple, Generic[Record]):
    """What a write would do: an outcome for each record given, and the rows to save."""

    outcomes: list[Outcome]
    new: list[Record]
    edits: list[Record]


def post_reviews(
    database: Database, reviews: Sequence[Review], idempotency_key: str | None = None
) -> list[Outcome]:
    """Store reviews that are written now. One with no id is new, unless the key repeats."""
    ids = [
        _request_id(idempotency_key, position) if idempotency_key else uuid4().hex
        for position in range(len(reviews))
    ]
    named = [
        review._replace(review_id=made) if review.review_id is None else review
        for review, made in zip(reviews, ids, strict=True)
    ]
    ratings = np.array([review.rating for review in reviews], dtype=float)
    with database.write() as connection:
        scale = site.scale(connection) or posted_scale(ratings)
        if scale is None:
            return [Outcome("rejected", review.review_id or "", _NO_SCALE) for review in named]
        plan = plan_reviews(connection, named, scale, final=frozenset(ids))
        if plan.new:
            keep_scale(connection, scale)
        dated = [review._replace(created_at=review.created_at or now()) for review in plan.new]
        writes.save_reviews(connection, dated, plan.edits)
    return plan.outcomes


def _request_id(idempotency_key: str, position: int) -> str:
    """Return the id of a posted review, the same each time that the request is repeated."""
    seed = f"{idempotency_key}\0{position}".encode(errors="surrogatepass")
    return blake2b(seed, digest_size=16).hexdigest()


def put_items(database: Database, items: Sequence[Item]) -> list[Outcome]:
    """Create or change items."""
    with database.write() as connection:
        plan = plan_items(connection, items)
        writes.save_items(connection, plan.new + plan.edits)
    return plan.outcomes


def keep_scale(connection: Connection, scale: Scale) -> None:
    """Make the store's scale cover this one."""
    if site.scale(connection) != site.widen_scale(connection, scale):
        log_changes(connection, [Change("scale")])


def plan_reviews(
    connection: Connection,
    reviews: Sequence[Review],
    scale: Scale,
    final: frozenset[str] = frozenset(),
) -> Plan[Review]:
    """Decide on reviews that all have an id. Those whose id is `final` may not be edited."""

    def revise(held: Review | None, review: Review) -> Review | str:
        if review.created_at and review.created_at.tzinfo is not UTC:
            review = review._replace(created_at=as_utc(review.created_at))
        if held is None:
            return _worded(review)
        if (held.user_id, held.item_id) != (review.user_id, review.item_id):
            return "this review_id belongs to a review by another user or of another item"
        marks = held.aspect_ratings if review.aspect_ratings is None else review.aspect_ratings
        if review.review_id in final:  # a retry, which must bring the same words
            review = _worded(review)
        review = review._replace(
            text=held.text if review.text is None else review.text,
            title=held.title if review.title is None else review.title,
            created_at=review.created_at or held.created_at,
            aspect_ratings=marks or None,
        )
        if review != held and review.review_id in final:
            return "this Idempotency-Key was already used for another review"
        return review

    ids = [review.review_id or "" for review in reviews]
    faults = review_faults(reviews, scale)
    stored = writes.find_reviews(connection, _without(ids, faults))
    return _plan(ids, reviews, faults, stored, revise)


def _worded(review: Review) -> Review:
    """Return the review with an empty text or title in place of an absent one."""
    if review.text is None or review.title is None:
        return review._replace(text=review.text or "", title=review.title or "")
    return review


def plan_items(connection: Connection, items: Sequence[Item]) -> Plan[Item]:
    """Decide on items."""

    def revise(held: Item | None, item: Item) -> Item:
        held = held or Item(item.item_id, hidden=False)
        merged = Item(*(old if new is None else new for old, new in zip(held, item, strict=True)))  # type: ignore[arg-type]
        return merged._replace(
            title=merged.title or None,
            categories=list(dict.fromkeys(merged.categories or ())) or None,
            attributes=merged.attributes or None,
        )

    ids = [item.item_id for item in items]
    faults = {at: fault for at, item in enumerate(items) if (fault := item_fault(item))}
    stored = writes.find_items(connection, _without(ids, faults))
    return _plan(ids, items, faults, stored, revise)


def _without(ids: list[str], faults: Mapping[int, str]) -> list[str]:
    """A faulty id may be one that the database cannot even be asked about."""
    return [each for position, each in enumerate(ids) if position not in faults]


def _plan(
    ids: list[str],
    records: Sequence[Record],
    faults: Mapping[int, str],
    stored: dict[str, Record],
    revise: Callable[[Record | None, Record], Record | str],
) -> Plan[Record]:
    """Apply records in order. `revise` gives a record's next state, or a cause to reject it."""
    latest = dict(stored)
    outcomes = []
    for position, (key, record) in enumerate(zip(ids, records, strict=True)):
        held = latest.get(key)
        revised = faults.get(position) or revise(held, record)
        if isinstance(revised, str):
            outcomes.append(Outcome("rejected", key, revised))
        else:
            status: Status = "unchanged" if revised == held else "updated" if held else "created"
            outcomes.append(Outcome(status, key))
            latest[key] = revised

    # A file that holds a review and its edit ends, when imported again, where it began.
    edits = {key: latest[key] for key, held in stored.items() if latest[key] != held}
    for position, (status, key, _) in enumerate(outcomes if stored else ()):
        if status == "updated" and key in stored and key not in edits:
            outcomes[position] = Outcome("unchanged", key)
    new = [record for key, record in latest.items() if key not in stored]
    return Plan(outcomes, new, list(edits.values()))
