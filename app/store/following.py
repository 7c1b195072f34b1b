"""What a process reads to keep its memory in step with the store."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from app.store.bulk import among
from app.store.changes import Change
from app.store.tables import changes, items, reviews, users
from models_core.arrays import Int64Array

_CHANGES_FROM = (
    sa.select(changes.c.position, *changes.c[Change._fields])
    .where(changes.c.position >= sa.bindparam("position"))
    .order_by(changes.c.position)
)
_REVIEWED_SINCE = sa.select(*reviews.c["user_number", "item_number", "position"]).where(
    reviews.c.position > sa.bindparam("position")
)


class Entry(NamedTuple):
    """What lists show of an item, and filter by."""

    item_id: str
    title: str | None
    categories: list[str] | None
    hidden: bool


def changes_from(connection: sa.Connection, position: int) -> dict[int, Change]:
    """Return the log by position, from this one on. It is absent if the log no longer has it."""
    rows = connection.execute(_CHANGES_FROM, {"position": position})
    return {row[0]: Change(*row[1:]) for row in rows}


def read_entries(
    connection: sa.Connection, first_new: int, changed: Collection[int]
) -> dict[int, Entry | None]:
    """Return the new items and the changed ones by number, with None for one that is deleted."""
    query = sa.select(items.c.number, *items.c[Entry._fields])
    wanted = (items.c.number >= first_new, among(connection, items.c.number, changed))
    rows = chain.from_iterable(connection.execute(query.where(each)) for each in wanted)
    return dict.fromkeys(changed) | {row[0]: Entry(*row[1:]) for row in rows}


def read_users(connection: sa.Connection, first_new: int) -> Iterator[tuple[int, str]]:
    """Yield the number and id of each new user, in order."""
    query = sa.select(users.c.number, users.c.user_id).where(users.c.number >= first_new)
    yield from connection.execute(query.order_by(users.c.number))


def reviewed_since(connection: sa.Connection, position: int) -> Int64Array:
    """Return a row of user, item and position for each signed review written after a position."""
    rows = connection.execute(_REVIEWED_SINCE, {"position": position})
    signed = (row for row in rows if row[0] is not None)
    return np.fromiter(chain.from_iterable(signed), np.int64).reshape(-1, 3)
