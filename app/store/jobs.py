"""Jobs as those who ask for them see them. `leases` has the workers' side."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from app.errors import ConflictError, NotFoundError
from app.store.tables import jobs, now, uploads

Kind = Literal["train", "import", "evaluate", "evaluate_cell", "fold_in"]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Queue = Literal["training", "fold_in"]

QUEUES: dict[Kind, Queue] = {
    "train": "training",
    "import": "training",
    "evaluate": "training",
    "evaluate_cell": "training",
    "fold_in": "fold_in",
}
UNFINISHED: tuple[Status, ...] = ("queued", "running")

PART_OF = "part_of"
"""In a payload: the id of the job that shares its work out as this one and others."""


@dataclass(frozen=True)
class Job:
    """A row of the jobs table."""

    id: int
    kind: Kind
    status: Status
    payload: dict[str, Any]
    result: dict[str, Any] | None
    error: str | None
    phase: str | None
    progress: float
    losses: list[float] | None
    attempts: int
    worker: str | None
    leased_until: datetime | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @property
    def seconds_left(self) -> float | None:
        """Estimate the rest from the pace so far, once there is a pace to go by."""
        if self.status != "running" or self.started_at is None or self.progress < 0.05:
            return None
        return (now() - self.started_at).total_seconds() * (1 - self.progress) / self.progress


def enqueue(connection: sa.Connection, kind: Kind, payload: Mapping[str, Any]) -> int:
    """Add a job and return its id. Workers hear of it once the transaction has committed."""
    row = jobs.insert().values(kind=kind, status="queued", payload=dict(payload))
    job_id: int = connection.execute(row.returning(jobs.c.id)).scalar_one()
    connection.info["queued"][job_id] = QUEUES[kind]
    return job_id


def enqueue_once(connection: sa.Connection, kind: Kind) -> int:
    """Add a job that takes no arguments, unless one is already waiting to start."""
    waiting = sa.select(jobs.c.id).where(jobs.c.kind == kind, jobs.c.status == "queued")
    return connection.scalar(waiting) or enqueue(connection, kind, {})


def get_job(connection: sa.Connection, job_id: int) -> Job:
    """Return one job."""
    storable = 0 < job_id < 2**63
    row = connection.execute(jobs.select().where(jobs.c.id == job_id)).first() if storable else None
    if row is None:
        raise NotFoundError(f"There is no job {job_id}.")
    return Job(**row._asdict())


def list_jobs(
    connection: sa.Connection, limit: int, *, before: int | None = None, kind: Kind | None = None
) -> list[Job]:
    """Return jobs, newest first. The many fold-ins and cells are left out unless asked for."""
    usual = jobs.c.kind.not_in(["fold_in", "evaluate_cell"])
    query = jobs.select().where(jobs.c.kind == kind if kind else usual)
    if before is not None:
        query = query.where(jobs.c.id < before)
    rows = connection.execute(query.order_by(jobs.c.id.desc()).limit(limit))
    return [Job(**row._asdict()) for row in rows]


def unfinished_jobs(connection: sa.Connection, queue: Queue) -> list[Job]:
    """Return the running and queued jobs of a queue, oldest first."""
    query = jobs.select().where(jobs.c.status.in_(UNFINISHED)).order_by(jobs.c.id)
    return [Job(**row._asdict()) for row in connection.execute(query) if QUEUES[row.kind] == queue]


def parts_of(connection: sa.Connection, job_id: int) -> list[Job]:
    """Return the jobs that a job has shared its work out as, oldest first."""
    later = jobs.select().where(jobs.c.id > job_id, jobs.c.kind == "evaluate_cell")
    rows = connection.execute(later.order_by(jobs.c.id))
    return [Job(**row._asdict()) for row in rows if row.payload[PART_OF] == job_id]


def cancel_job(connection: sa.Connection, job_id: int) -> Job:
    """Cancel a job. Its worker, if it has one, loses the lease and stops at its next report."""
    status = get_job(connection, job_id).status
    if status in UNFINISHED:
        end_job(connection, job_id, "cancelled")
    elif status != "cancelled":
        raise ConflictError(f"Job {job_id} has already {status}.")
    return get_job(connection, job_id)


def end_job(connection: sa.Connection, job_id: int, status: Status, **outcome: object) -> None:
    """Record how a job ended, cancel its parts, and drop the files that were uploaded for it."""
    for part in parts_of(connection, job_id):
        if part.status in UNFINISHED:
            end_job(connection, part.id, "cancelled")
    ended = jobs.update().values(status=status, finished_at=now(), leased_until=None, **outcome)
    connection.execute(ended.where(jobs.c.id == job_id))
    connection.execute(uploads.delete().where(uploads.c.job_id == job_id))
