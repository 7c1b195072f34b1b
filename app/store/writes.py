"""Find and save reviews and items by their ids, and log what changed."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

import sqlalchemy as sa

from app.ingest.records import Item, Review
from app.store.bulk import among, insert_rows
from app.store.changes import Change, log_changes
from app.store.tables import items, reviews, users

BULK = 1_000  # a write of more reviews than this is logged as one change

REVIEWS = sa.select(
    items.c.item_id,
    reviews.c.rating,
    users.c.user_id,
    *reviews.c["text", "title", "created_at", "review_id", "aspect_ratings"],
).select_from(reviews.join(items).outerjoin(users))
"""Selects the fields of `Review`, in order."""

ITEMS = sa.select(*items.c[Item._fields])

_EDITABLE = ("rating", "title", "text", "created_at", "aspect_ratings")
_INSERTED = list(reviews.c[("review_id", "user_number", "item_number", *_EDITABLE, "position")])


def find_reviews(connection: sa.Connection, ids: Iterable[str]) -> dict[str, Review]:
    """Return the stored reviews that have these ids."""
    found = connection.execute(REVIEWS.where(among(connection, reviews.c.review_id, ids)))
    return {row.review_id: Review(*row) for row in found}


def find_items(connection: sa.Connection, ids: Iterable[str]) -> dict[str, Item]:
    """Return the stored items that have these ids."""
    found = connection.execute(ITEMS.where(among(connection, items.c.item_id, ids)))
    return {row.item_id: Item(*row) for row in found}


def save_reviews(connection: sa.Connection, new: Sequence[Review], edits: Sequence[Review]) -> None:
    """Insert and revise reviews, with whichever of their users and items are new."""
    written = [*new, *edits]
    if not written:
        return
    user_ids = dict.fromkeys(review.user_id for review in written if review.user_id)
    item_ids = dict.fromkeys(review.item_id for review in written)
    user, _ = _numbers(connection, users.c.user_id, user_ids)
    item, new_items = _numbers(connection, items.c.item_id, item_ids)
    changes = [Change("bulk")]
    if len(written) <= BULK:
        changes = [Change("item", item_number=number) for number in new_items]
        changes += [Change("review", user.get(r.user_id), item[r.item_id]) for r in written]
    position = log_changes(connection, changes)

    rows: list[tuple[object, ...]] = [
        (
            review.review_id,
            user.get(review.user_id),
            item[review.item_id],
            review.rating,
            review.title,
            review.text,
            review.created_at and review.created_at.isoformat(" ", "microseconds")[:26],
            json.dumps(review.aspect_ratings) if review.aspect_ratings else None,
            position,
        )
        for review in new
    ]
    insert_rows(connection, _INSERTED, rows)
    if edits:
        revise = reviews.update().where(reviews.c.review_id == sa.bindparam("edited"))
        connection.execute(
            revise.values(revision=reviews.c.revision + 1, position=position),
            [
                {"edited": edit.review_id} | {name: getattr(edit, name) for name in _EDITABLE}
                for edit in edits
            ],
        )


def save_items(connection: sa.Connection, written: Sequence[Item]) -> None:
    """Insert or overwrite items."""
    if not written:
        return
    number, _ = _numbers(connection, items.c.item_id, [item.item_id for item in written])
    connection.execute(
        items.update().where(items.c.number == sa.bindparam("changed")),
        [{"changed": number[item.item_id]} | item._asdict() for item in written],
    )
    log_changes(connection, [Change("item", item_number=each) for each in number.values()])


def _numbers(
    connection: sa.Connection, column: sa.Column[str], ids: Collection[str]
) -> tuple[Mapping[str | None, int], list[int]]:
    """Return the number of each id, and those of them that had to be given out."""

    def look_up(wanted: Iterable[str]) -> dict[str | None, int]:
        query = sa.select(column, column.table.c.number).where(among(connection, column, wanted))
        return {row[0]: row[1] for row in connection.execute(query).all()}

    known = look_up(ids)
    missing = [each for each in ids if each not in known]
    insert_rows(connection, [column], [(each,) for each in missing])
    new = look_up(missing) if missing else {}
    return known | new, list(new.values())
