"""`run_job`, which both runners call."""

import logging
import os
from pkgutil import resolve_name

from app.errors import JmarsError, UnavailableError
from app.runner import worker_name
from app.store.database import Database
from app.store.jobs import Kind, Status, end_job
from app.store.leases import claim
from worker.attempt import Attempt, LeaseLostError

# By name, so that a process imports only what its own queue needs.
JOBS: dict[Kind, str] = {
    "train": "worker.train:run",
    "import": "worker.import_:run",
    "fold_in": "worker.fold_in:run",
}

log = logging.getLogger(__name__)


def run_job(database: Database, job_id: int) -> None:
    """Claim a job and run it. If it cannot be claimed, nothing happens: ask as often as needed."""
    seconds = database.settings.job_lease_seconds
    with database.write() as connection:
        job = claim(connection, job_id, worker_name(os.getpid()), seconds)
    if job is None:
        return
    level = logging.DEBUG if job.kind == "fold_in" else logging.INFO
    log.log(level, "Job %d (%s) begins attempt %d.", job.id, job.kind, job.attempts)
    attempt = Attempt(database, job)
    try:
        with attempt.heartbeat():
            status, outcome = _outcome(attempt)
        with attempt.write() as connection:
            end_job(connection, job.id, status, **attempt.progress() | outcome)
        log.log(level, "Job %d has %s.", job.id, status)
    except LeaseLostError:
        log.info("Job %d was cancelled or taken over.", job.id)
    except UnavailableError as error:
        log.warning("Job %d is tried again when its lease has run out: %s", job.id, error)
        attempt.renew(error=str(error))


def _outcome(attempt: Attempt) -> tuple[Status, dict[str, object]]:
    try:
        result = resolve_name(JOBS[attempt.job.kind])(attempt)
    except (LeaseLostError, UnavailableError):
        raise
    except JmarsError as error:
        return "failed", {"error": str(error)}
    except Exception as error:
        log.exception("Job %d met an unexpected error.", attempt.job.id)
        # Its message might quote a review, which must not outlive its author's erasure here.
        return "failed", {"error": f"Unexpected {type(error).__name__}: see the worker's log."}
    return "succeeded", {"result": result, "progress": 1.0}
