"""What an admin has said about aspects: seeds for the next training, and labels for now."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

import sqlalchemy as sa

from app.store import site
from app.store.changes import Change, log_changes
from models_core.aspects.seeds import Seed


class Labels(NamedTuple):
    """New names, and which aspects to merge into `other`, both by aspect id."""

    names: Mapping[str, str]
    hidden: Set[str]


def seeds(connection: sa.Connection) -> list[Seed]:
    """Return the aspects that every training must learn. With none, it discovers its own."""
    stored = site.get(connection, "seeds") or []
    return [Seed(id_, name, tuple(words)) for id_, name, words in stored]


def set_seeds(connection: sa.Connection, new: Sequence[Seed]) -> None:
    """Replace the seeds."""
    site.put(connection, "seeds", list(new))
    log_changes(connection, [Change("aspects")])


def labels(connection: sa.Connection) -> Labels:
    """Return how aspects are shown."""
    names, hidden = site.get(connection, "aspect_labels") or ({}, [])
    return Labels(names, set(hidden))


def set_labels(connection: sa.Connection, new: Labels) -> None:
    """Replace the labels. They apply at once, to every version."""
    site.put(connection, "aspect_labels", [dict(new.names), sorted(new.hidden)])
    log_changes(connection, [Change("aspects")])
