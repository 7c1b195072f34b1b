"""The fold-in job: brings the active model up to date with what changed since its training.

A state is computed afresh from all of its owner's reviews, so the job can be repeated at will.
"""

import time
from functools import lru_cache

import numpy as np
from sqlalchemy import Connection

from app.bundles import load_model
from app.store import folded, models, site
from app.store.changes import last_position
from app.store.corpus import read_reviews
from app.store.database import Database
from app.store.folded import Subject
from models_core.bundle import pack, unpack
from models_core.fold_in import fold_in_item, fold_in_user
from models_core.model import Item, User
from models_core.warm_up import warm_up
from worker.attempt import Attempt
from worker.backlog import Backlog

ROUND_SECONDS = 0.2
"""How long to fold before saving, and looking for newer reviews or another model."""

States = dict[Subject, bytes | None]


def run(attempt: Attempt) -> dict[str, int]:
    """Fold in until nothing is left."""
    database, done = attempt.database, 0
    while active := _active_model(database):
        folder = _folder(database, active.version, active.digest)
        backlog = Backlog(active.folded_through)
        while (states := _fold_awhile(database, folder, backlog)) is not None:
            if not states:
                return {"folded": done}
            with attempt.write() as connection:
                folded.save_states(connection, active.version, states, backlog.done_through)
            done += len(states)
            attempt.report("folding in", done / (done + len(backlog)))
    return {"folded": done}


class Folder:
    """Computes states against one version's bundle, and the items that are newer than it."""

    def __init__(self, database: Database, version: int) -> None:
        self.version = version
        self._model = load_model(database, version)
        warm_up(self._model)
        self._new_items: set[int] = set()
        self._position = 0

    def follow(self, connection: Connection) -> None:
        """Take in the new items that another worker, or an earlier one, has folded in."""
        for item, state in folded.states_since(connection, self.version, self._position, "item"):
            if self._is_new(item):
                self._put_new(item, None if state is None else unpack(Item, state))
        self._position = last_position(connection)

    def fold(
        self, connection: Connection, subject: Subject, backlog: Backlog, into: States
    ) -> None:
        """Add a subject's state to a round's, and strike them off the backlog."""
        reviews = read_reviews(connection, subject.reviews)
        state: User | Item | None = None
        if subject.kind == "user":
            for item in np.unique(reviews.items).tolist():  # an unknown item says nothing of them
                if Subject("item", item) in backlog and self._is_new(item):
                    self.fold(connection, Subject("item", item), backlog, into)
            state = fold_in_user(self._model, reviews) if len(reviews) else None
        elif (listing := folded.read_listing(connection, subject.number)) is not None:
            state = fold_in_item(self._model, subject.number, reviews, listing)
            if self._is_new(subject.number):
                self._put_new(subject.number, state)
        into[subject] = None if state is None else pack(state)
        backlog.discard(subject)

    def _is_new(self, item: int) -> bool:
        return item in self._new_items or not self._model.knows_item(item)

    def _put_new(self, item: int, state: Item | None) -> None:
        self._new_items.add(item)
        self._model.put_item(item, state)


@lru_cache(maxsize=1)
def _folder(database: Database, version: int, _digest: str) -> Folder:
    return Folder(database, version)


def _active_model(database: Database) -> models.ModelVersion | None:
    with database.read() as connection:
        version = site.active_version(connection)
        return models.get_model(connection, version) if version else None


def _fold_awhile(database: Database, folder: Folder, backlog: Backlog) -> States | None:
    """Return a round's states, all of one snapshot, or None if another version is now active."""
    with database.read() as connection:
        if site.active_version(connection) != folder.version:
            return None
        folder.follow(connection)
        backlog.add(folded.touched_since(connection, backlog.position), last_position(connection))
        states: States = {}
        deadline = time.monotonic() + ROUND_SECONDS
        while backlog and (not states or time.monotonic() < deadline):
            folder.fold(connection, backlog.first, backlog, states)
        return states
