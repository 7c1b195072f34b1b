"""Keeps this process's view in step with the store, and serves the last one when it cannot."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import Event, Lock, Thread

from app.bundles import prune_cache
from app.errors import JmarsError, UnavailableError
from app.serving.live_model import LiveModel
from app.serving.view import View
from app.store.database import Database

FOLLOW_SECONDS = 0.1
RETRY_SECONDS = 2

log = logging.getLogger(__name__)


class Replica:
    """Models load in a thread of their own, so a revoked key never waits for one."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.reachable = True
        with database.read() as connection:
            self.view = View.read(connection)
        self._turn = Lock()
        self._stop = Event()

    @contextmanager
    def following(self) -> Iterator[None]:
        """Follow the store until the block ends."""
        follower = Thread(target=self._follow, name="follower", daemon=True)
        follower.start()
        Thread(target=self._load_models, name="loader", daemon=True).start()
        try:
            yield
        finally:
            self._stop.set()
            follower.join(RETRY_SECONDS)

    def catch_up(self) -> None:
        """Take in whatever has been committed, if the database is there."""
        with self._turn:
            try:
                with self.database.read() as connection:
                    self.view = self.view.followed(connection)
            except UnavailableError:
                if self.reachable:
                    log.warning("The database is not available. Answers come from memory.")
                self.reachable = False
            else:
                if not self.reachable:
                    log.info("The database is back.")
                self.reachable = True

    def _follow(self) -> None:
        while not self._stop.wait(FOLLOW_SECONDS):
            try:
                self.catch_up()
            except Exception:
                log.exception("Following the change log failed. Trying again.")
                self._stop.wait(RETRY_SECONDS)

    def _load_models(self) -> None:
        pause = 0.0
        while not self._stop.wait(pause):
            pause, wanted = FOLLOW_SECONDS / 2, self.view.active_version
            if wanted is None or wanted == self.view.loaded_version:
                continue
            try:
                self._swap(wanted)
            except Exception as error:
                unexpected = not isinstance(error, JmarsError)
                log.error("Version %d did not load: %s", wanted, error, exc_info=unexpected)
                pause = RETRY_SECONDS

    def _swap(self, version: int) -> None:
        log.info("Loading model version %d. The first on a machine compiles kernels.", version)
        loaded = LiveModel.load(self.database, version)
        with self._turn, self.database.read() as connection:
            view = self.view.followed(connection)
            if view.active_version == version:
                view = replace(view, loaded=loaded.followed(connection).relabelled(connection))
                log.info("Serving model version %d.", version)
            self.view = view
        with suppress(UnavailableError):
            prune_cache(self.database)
