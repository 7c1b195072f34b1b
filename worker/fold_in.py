"""The fold-in job: brings the active model up to date with what changed since its training.

A state is computed afresh from all of its owner's reviews, so the job can be repeated at will.
"""

import logging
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
from models_core.reviews import Listing, Reviews
from models_core.warm_up import warm_up_folding
from worker.attempt import Attempt
from worker.backlog import Backlog

ROUND_SECONDS = 0.2
"""How long to fold before saving, and looking for newer reviews or another model."""

States = dict[Subject, bytes | None]

log = logging.getLogger(__name__)


def run(attempt: Attempt) -> dict[str, int]:
    """Fold in until nothing is left."""
    database, done = attempt.database, 0
    while active := _active_model(database):
        folder = _folder(database, active.version, active.digest)
        backlog = Backlog(active.folded_through)
        while True:
            with database.read() as connection:  # one snapshot for the log and the reviews
                if site.active_version(connection) != active.version:
                    break
                touched = folded.touched_since(connection, backlog.position)
                backlog.add(touched, last_position(connection))
                if not backlog:
                    return {"folded": done}
                states = folder.fold_awhile(connection, backlog)
            with attempt.write() as connection:
                folded.save_states(
                    connection,
                    active.version,
                    states,
                    covers=backlog.position,
                    through=backlog.done_through,
                    failed=backlog.failed,
                )
            backlog.failed.clear()
            done += len(states)
            attempt.report("folding in", done / max(done + len(backlog), 1))
    return {"folded": done}


class Folder:
    """Computes states against one version's bundle, and the items that are newer than it."""

    def __init__(self, database: Database, version: int) -> None:
        self._version = version
        self._model = load_model(database, version)
        warm_up_folding(self._model)
        self._new_items: set[int] = set()
        self._position = 0

    def fold_awhile(self, connection: Connection, backlog: Backlog) -> States:
        """Work through the backlog for one round."""
        self._follow(connection)
        states: States = {}
        deadline = time.monotonic() + ROUND_SECONDS
        while backlog:
            self._fold(connection, backlog.first, backlog, states)
            if time.monotonic() > deadline:
                break
        return states

    def _follow(self, connection: Connection) -> None:
        """Take in the new items that another worker, or an earlier one, has folded in."""
        for item, state in folded.states_since(connection, self._version, self._position, "item"):
            if self._is_new(item):
                self._put_new(item, None if state is None else unpack(Item, state))
        self._position = last_position(connection)

    def _fold(
        self, connection: Connection, subject: Subject, backlog: Backlog, into: States
    ) -> None:
        """Add a subject's state to a round's, and strike them off the backlog."""
        reviews = read_reviews(connection, subject.reviews)
        listing = None
        if subject.kind == "item":
            listing = folded.read_listing(connection, subject.number)
        else:
            for item in np.unique(reviews.items).tolist():  # an unknown item says little of them
                if Subject("item", item) in backlog and self._is_new(item):
                    self._fold(connection, Subject("item", item), backlog, into)
        backlog.discard(subject)
        try:
            state = self._state(subject, reviews, listing)
        except Exception:  # failing the job would hold up every later review as well
            log.exception("The %s numbered %d waits for the next training.", *subject)
            backlog.failed.add(subject)
        else:
            into[subject] = None if state is None else pack(state)

    def _state(
        self, subject: Subject, reviews: Reviews, listing: Listing | None
    ) -> User | Item | None:
        if subject.kind == "user":
            return fold_in_user(self._model, reviews) if len(reviews) else None
        if listing is None:
            return None
        state = fold_in_item(self._model, subject.number, reviews, listing)
        if self._is_new(subject.number):
            self._put_new(subject.number, state)
        return state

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
