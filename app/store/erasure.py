"""Deleting reviews, items and users. A number is never reused, so no old model revives one."""

import sqlite3
from contextlib import closing

import sqlalchemy as sa

from app.errors import NotFoundError
from app.store import uploads
from app.store.changes import Change, log_changes
from app.store.database import SQLITE_FILE, Database
from app.store.folded import FAILED, Subject
from app.store.tables import folded, items, reviews, users

CHECKPOINT_WAIT_SECONDS = 0.3  # other writers wait as long


def delete_review(connection: sa.Connection, review_id: str) -> None:
    """Delete one review."""
    if not _delete_reviews(connection, reviews.c.review_id == review_id):
        raise NotFoundError("There is no review with this id.")


def delete_item(connection: sa.Connection, item_id: str) -> None:
    """Delete an item and its reviews."""
    number = connection.scalar(sa.select(items.c.number).where(items.c.item_id == item_id))
    if number is None:
        raise NotFoundError("There is no item with this id.")
    _forget(connection, items, Subject("item", number))
    log_changes(connection, [Change("item", item_number=number)])


def erase_user(database: Database, user_id: str) -> None:
    """Delete a user's id, their reviews, and what any version has folded in of them."""
    with database.write() as connection:
        uploads.require_none_waiting(connection)
        number = connection.scalar(sa.select(users.c.number).where(users.c.user_id == user_id))
        if number is None:
            raise NotFoundError("There is no user with this id.")
        _forget(connection, users, Subject("user", number))
        uploads.forget_quoted_cells(connection)
        log_changes(connection, [Change("user", user_number=number)])
    if database.settings.embedded:
        _empty_write_ahead_log(database)


def _empty_write_ahead_log(database: Database) -> None:
    """SQLite zeroes deleted rows, but its log keeps old pages. A long read can prevent this."""
    file = database.settings.data_dir / SQLITE_FILE
    with closing(sqlite3.connect(file, timeout=CHECKPOINT_WAIT_SECONDS)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _forget(connection: sa.Connection, table: sa.Table, subject: Subject) -> None:
    _delete_reviews(connection, subject.reviews)
    for kind in (subject.kind, FAILED[subject.kind]):
        connection.execute(folded.delete().filter_by(kind=kind, number=subject.number))
    connection.execute(table.delete().where(table.c.number == subject.number))


def _delete_reviews(connection: sa.Connection, which: sa.ColumnElement[bool]) -> int:
    deleted = reviews.delete().where(which).returning(reviews.c.user_number, reviews.c.item_number)
    pairs = set(connection.execute(deleted).all())
    log_changes(connection, [Change("review", user, item) for user, item in pairs])
    return len(pairs)
