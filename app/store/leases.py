"""Jobs as workers see them. A queue runs its jobs one at a time, oldest first.

The parts of the job whose turn it is run side by side, on as many workers as there are.

A worker holds a job for as long as it renews the lease. When it dies, the lease runs out and
another takes the job up. Each claim counts an attempt, and only the latest attempt may write.
"""

from datetime import timedelta

import sqlalchemy as sa

from app.store.jobs import PART_OF, QUEUES, Job, Queue, end_job, get_job, unfinished_jobs
from app.store.tables import jobs, now

MOST_ATTEMPTS = 3
"""A job that kills its worker, say for lack of memory, must not do so for ever."""


def due_job(connection: sa.Connection, queue: Queue) -> int | None:
    """Return the job that a worker should claim now."""
    return next(iter(_claimable(connection, queue)), None)


def _claimable(connection: sa.Connection, queue: Queue) -> list[int]:
    waiting = unfinished_jobs(connection, queue)
    in_turn = [job for job in waiting if waiting[0].id in (job.id, job.payload.get(PART_OF))]
    return [job.id for job in in_turn if not job.leased_until or job.leased_until <= now()]


def claim(connection: sa.Connection, job_id: int, worker: str, seconds: float) -> Job | None:
    """Lease a job, or return None if it is held, finished or not yet in turn."""
    kind = connection.scalar(sa.select(jobs.c.kind).where(jobs.c.id == job_id))
    if kind is None or job_id not in _claimable(connection, QUEUES[kind]):
        return None
    job = get_job(connection, job_id)
    if job.attempts >= MOST_ATTEMPTS:
        cause = job.error or "Its worker died, perhaps for lack of memory."
        end_job(connection, job_id, "failed", error=f"Tried {job.attempts} times. {cause}")
        return None
    afresh = {"phase": None, "progress": 0, "losses": None, "error": None, "started_at": now()}
    renew(connection, job_id, seconds, status="running", worker=worker, **afresh)
    connection.execute(jobs.update().where(jobs.c.id == job_id).values(attempts=job.attempts + 1))
    return get_job(connection, job_id)


def holds(connection: sa.Connection, claimed: Job) -> bool:
    """Say whether a claim still stands: nobody has cancelled the job or taken it over."""
    state = sa.select(jobs.c.status, jobs.c.worker, jobs.c.attempts).where(jobs.c.id == claimed.id)
    return connection.execute(state).first() == ("running", claimed.worker, claimed.attempts)


def renew(connection: sa.Connection, job_id: int, seconds: float, **news: object) -> None:
    """Extend a lease, and record how the job is getting on."""
    until = now() + timedelta(seconds=seconds)
    connection.execute(jobs.update().where(jobs.c.id == job_id).values(leased_until=until, **news))


def hand_back(connection: sa.Connection, worker: str, *, crashed: bool) -> None:
    """Free the job of a worker that has ended. An orderly stop costs the job no attempt."""
    attempts = jobs.c.attempts if crashed else jobs.c.attempts - 1
    held = jobs.update().where(jobs.c.status == "running", jobs.c.worker == worker)
    connection.execute(held.values(status="queued", leased_until=None, attempts=attempts))
