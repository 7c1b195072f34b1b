"""Figures on the state of the store, for metrics and the admin."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from app.store import site
from app.store.changes import DATA_KINDS
from app.store.folded import folded_through
from app.store.jobs import UNFINISHED
from app.store.tables import changes, items, jobs, now, reviews, users


class Totals(NamedTuple):
    """How much the store holds."""

    reviews: int
    users: int
    items: int


def totals(connection: sa.Connection) -> Totals:
    """Count the rows."""
    counts = (sa.select(sa.func.count()).select_from(table) for table in (reviews, users, items))
    return Totals(*(connection.execute(count).scalar_one() for count in counts))


def job_counts(connection: sa.Connection) -> dict[tuple[str, str], int]:
    """Count the unfinished jobs by kind and status."""
    query = sa.select(jobs.c.kind, jobs.c.status, sa.func.count())
    query = query.where(jobs.c.status.in_(UNFINISHED)).group_by(jobs.c.kind, jobs.c.status)
    return {(kind, status): count for kind, status, count in connection.execute(query)}


def fold_in_lag(connection: sa.Connection) -> float:
    """Return for how many seconds the oldest change has waited to be folded in."""
    if (version := site.active_version(connection)) is None:
        return 0.0
    waiting = sa.select(changes.c.created_at).where(
        changes.c.position > folded_through(connection, version), changes.c.kind.in_(DATA_KINDS)
    )
    oldest: datetime | None = connection.scalar(waiting.order_by(changes.c.position).limit(1))
    return max(0.0, (now() - oldest).total_seconds()) if oldest else 0.0
