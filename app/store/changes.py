"""The change log, by which every process learns what the others wrote.

Writers take turns (see `Database`), so a reader that asks for `position > last` misses nothing.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import sqlalchemy as sa

from app.store import jobs, site
from app.store.tables import changes

Kind = Literal[
    "review",  # a review by `user_number` of `item_number` was written or deleted
    "bulk",  # many reviews were written, which carry this change's position
    "item",  # `item_number` was created, changed, hidden or deleted
    "user",  # `user_number` was erased
    "folded",  # new folded-in states, which carry this change's position
    "model",  # another version is active
    "aspects",  # aspects were renamed, hidden or seeded
    "keys",
    "scale",
]
DATA_KINDS: tuple[Kind, ...] = ("review", "bulk", "item", "user")
NEED_FOLDING: tuple[Kind, ...] = (*DATA_KINDS, "model")


class Change(NamedTuple):
    """What changed. It holds numbers only, so no user's id or words stay behind in the log."""

    kind: Kind
    user_number: int | None = None
    item_number: int | None = None


def log_changes(connection: sa.Connection, new: Sequence[Change]) -> int:
    """Append to the log, queue a fold-in if they call for one, and return the last position."""
    if new:
        connection.execute(changes.insert(), [change._asdict() for change in new])
    if any(change.kind in NEED_FOLDING for change in new) and site.active_version(connection):
        jobs.enqueue_once(connection, "fold_in")
    return last_position(connection)


def last_position(connection: sa.Connection) -> int:
    """Return the position of the newest change, or 0."""
    return connection.scalar(sa.select(sa.func.max(changes.c.position))) or 0


def data_changed_since(connection: sa.Connection, position: int) -> bool:
    """Say whether any review, item or user has changed after a position."""
    later = sa.exists().where(changes.c.position > position, changes.c.kind.in_(DATA_KINDS))
    return bool(connection.scalar(later.select()))
