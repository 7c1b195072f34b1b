"""Users and items as they were folded into a model version since its training."""

from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

import sqlalchemy as sa

from app.store.bulk import among
from app.store.changes import DATA_KINDS, Change, log_changes
from app.store.tables import changes, folded, items, models, reviews, users
from models_core.reviews import Listing

Kind = Literal["user", "item"]

_TABLES: dict[Kind, sa.Table] = {"user": users, "item": items}
_STATES_AT_ONCE = 1_000

FAILED: dict[Kind, str] = {"user": "failed user", "item": "failed item"}
"""Kinds of rows without a state. They mark those whom a version's `folded_through` has skipped."""


class Subject(NamedTuple):
    """A user or an item."""

    kind: Kind
    number: int

    @property
    def reviews(self) -> sa.ColumnElement[bool]:
        """The condition that picks their reviews."""
        return reviews.c[f"{self.kind}_number"] == self.number


def touched_since(connection: sa.Connection, position: int) -> list[Subject]:
    """Return those whose reviews or listing changed after a position, the latest first."""
    columns = ("position", "user_number", "item_number")
    logged = sa.select(*changes.c[columns]).where(
        changes.c.position > position, changes.c.kind.in_(DATA_KINDS)
    )
    written = sa.select(*reviews.c[columns]).where(reviews.c.position > position)
    rows = sa.union_all(logged, written).subquery()  # the log does not list a bulk write's reviews
    latest: dict[Subject, int] = {}
    for kind in _TABLES:
        number = rows.c[f"{kind}_number"]
        found = connection.execute(sa.select(number, sa.func.max(rows.c.position)).group_by(number))
        latest |= {Subject(kind, each): last for each, last in found if each is not None}
    return sorted(latest, key=lambda subject: -latest[subject])


def read_listing(connection: sa.Connection, item: int) -> Listing | None:
    """Return what the catalogue says about an item, unless it is deleted."""
    query = sa.select(items.c.title, items.c.categories).where(items.c.number == item)
    row = connection.execute(query).first()
    return Listing(row.title or "", tuple(row.categories or ())) if row else None


def folded_through(connection: sa.Connection, version: int) -> int:
    """Return the position up to which a version has taken in every change."""
    query = sa.select(models.c.folded_through).where(models.c.version == version)
    return connection.scalar(query) or 0


def states_since(
    connection: sa.Connection, version: int, position: int, kind: Kind
) -> Iterator[tuple[int, bytes | None]]:
    """Yield the states saved after a position, by number. None stands for one to forget."""
    query = sa.select(folded.c.number, folded.c.state).where(
        folded.c.version == version, folded.c.position > position, folded.c.kind == kind
    )
    yield from connection.execute(query.execution_options(yield_per=_STATES_AT_ONCE))


def coverage(
    connection: sa.Connection, version: int, subjects: Collection[Subject], known_by: int
) -> dict[Subject, int]:
    """Return the last change that each state takes in, of those announced by a position."""
    query = sa.select(*folded.c["kind", "number", "covers"]).where(
        folded.c.version == version,
        folded.c.kind.in_(_TABLES),
        among(connection, folded.c.number, {subject.number for subject in subjects}),
        folded.c.position <= known_by,
    )
    return {Subject(kind, number): covers for kind, number, covers in connection.execute(query)}


def ever_failed(
    connection: sa.Connection, version: int, subjects: Collection[Subject]
) -> set[Subject]:
    """Return those that a version has at some time failed to fold in."""
    kinds = {mark: kind for kind, mark in FAILED.items()}
    query = sa.select(folded.c.kind, folded.c.number).where(
        folded.c.version == version,
        folded.c.kind.in_(kinds),
        among(connection, folded.c.number, {subject.number for subject in subjects}),
    )
    return {Subject(kinds[mark], number) for mark, number in connection.execute(query)}


def save_states(
    connection: sa.Connection,
    version: int,
    states: Mapping[Subject, bytes | None],
    *,
    covers: int,
    through: int,
    failed: Collection[Subject] = (),
) -> None:
    """Store states as of one position, and note that nothing up to another is waiting.

    Those that `failed` keep their earlier state, and are marked. Neither a state nor a mark is kept
    if its owner was erased meanwhile.
    """
    this = models.update().where(models.c.version == version).values(folded_through=through)
    if not connection.execute(this).rowcount:  # the version has been pruned
        return
    position = log_changes(connection, [Change("folded")])
    for kind, number in set(failed) - ever_failed(connection, version, failed):
        if connection.scalar(sa.select(sa.exists().where(_TABLES[kind].c.number == number))):
            mark = {"version": version, "kind": FAILED[kind], "number": number}
            connection.execute(folded.insert().values(**mark, covers=0, position=position))
    for kind, table in _TABLES.items():
        new = {subject.number: state for subject, state in states.items() if subject.kind == kind}
        if not new:
            continue
        still_there = sa.select(table.c.number).where(among(connection, table.c.number, new))
        kept = set(connection.scalars(still_there))
        place = {"version": version, "kind": kind}
        connection.execute(
            folded.delete().filter_by(**place).where(among(connection, folded.c.number, new))
        )
        connection.execute(
            folded.insert().values(**place, covers=covers, position=position),
            [
                {"number": number, "state": new[number] if number in kept else None}
                for number in new
            ],
        )
