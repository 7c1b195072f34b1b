"""One try at a job: what a job's code uses to report progress and to write safely."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa

from app.errors import UnavailableError
from app.store import leases
from app.store.database import Database
from app.store.jobs import Job

HEARTBEAT_SECONDS = 0.3


class LeaseLostError(Exception):
    """The job was cancelled, or another worker has taken it over."""


class Attempt:
    """A claimed job."""

    def __init__(self, database: Database, job: Job) -> None:
        self.database = database
        self.job = job
        self._phase: str | None = None
        self._fraction = 0.0
        self._losses: list[float] = []
        self._lost = False

    def report(self, phase: str, fraction: float, loss: float | None = None) -> None:
        """Note progress for the next heartbeat to store. Raises once the job is cancelled."""
        if self._lost:
            raise LeaseLostError
        self._phase, self._fraction = phase, float(fraction)
        if loss is not None and math.isfinite(loss):
            self._losses.append(float(loss))

    def progress(self) -> dict[str, object]:
        """Return what has been reported, as the job's columns."""
        return {"phase": self._phase, "progress": self._fraction, "losses": [*self._losses] or None}

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """Open a write transaction, provided that the job is still this attempt's."""
        with self.database.write() as connection:
            if not leases.holds(connection, self.job):
                self._lost = True
                raise LeaseLostError
            yield connection

    def renew(self, **news: object) -> None:
        """Extend the lease and store the progress, if the database and the lease are there."""
        seconds = self.database.settings.job_lease_seconds
        with suppress(UnavailableError, LeaseLostError), self.write() as connection:
            leases.renew(connection, self.job.id, seconds, **self.progress(), **news)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        """Keep renewing from a thread, however long the job goes without reporting."""
        done = threading.Event()

        def beat() -> None:
            while not done.wait(HEARTBEAT_SECONDS):
                self.renew()

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
