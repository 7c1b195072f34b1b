"""Find and save reviews and items by their ids, and log what changed."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime

import sqlalchemy as sa

from app.ingest.records import Item, Review, as_columns
from app.store.bulk import among, insert_columns, note_bulk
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

Numbers = Mapping[str | None, int]

_EDITABLE = ("rating", "title", "text", "created_at", "aspect_ratings")


def find_reviews(connection: sa.Connection, ids: Iterable[str]) -> dict[str, Review]:
    """Return the stored reviews that have these ids."""
    found = connection.execute(REVIEWS.where(among(connection, reviews.c.review_id, ids)))
    return {row.review_id: Review._make(row) for row in found.all()}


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

    if new:
        _insert_reviews(connection, new, user, item, position)
    if len(new) > BULK:
        note_bulk(connection)
    if edits:
        revise = reviews.update().where(reviews.c.review_id == sa.bindparam("edited"))
        connection.execute(
            revise.values(revision=reviews.c.revision + 1, position=position),
            [
                {"edited": edit.review_id} | {name: getattr(edit, name) for name in _EDITABLE}
                for edit in edits
            ],
        )


def _insert_reviews(
    connection: sa.Connection, new: Sequence[Review], user: Numbers, item: Numbers, position: int
) -> None:
    fields = as_columns(new)
    columns: dict[str, Sequence[object]] = {
        **{name: fields[name] for name in ("review_id", "rating", "title", "text")},
        "user_number": list(map(user.get, fields["user_id"])),
        "item_number": list(map(item.get, fields["item_id"])),
        "created_at": [moment and _stored_moment(moment) for moment in fields["created_at"]],
        "aspect_ratings": [json.dumps(each) if each else None for each in fields["aspect_ratings"]],
        "position": [position] * len(new),
    }
    insert_columns(connection, reviews, columns)


def _stored_moment(moment: datetime) -> str:
    """Spell a time as SQLAlchemy does on SQLite, where times are sorted as text."""
    return moment.astimezone(UTC).isoformat(" ", "microseconds").removesuffix("+00:00")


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
) -> tuple[Numbers, list[int]]:
    """Return the number of each id, and those of them that had to be given out."""

    def look_up(wanted: Iterable[str]) -> dict[str | None, int]:
        query = sa.select(column, column.table.c.number).where(among(connection, column, wanted))
        return {row[0]: row[1] for row in connection.execute(query).all()}

    known = look_up(ids)
    missing = [each for each in ids if each not in known]
    insert_columns(connection, column.table, {column.name: missing})
    new = look_up(missing) if missing else {}
    return known | new, list(new.values())
