"""`run_job`, which both runners call."""

import logging
import os
from pkgutil import resolve_name

from app.errors import JmarsError, UnavailableError, with_notes
from app.logs import log_context
from app.runner import worker_name
from app.store.database import Database
from app.store.jobs import Kind, Status, end_job
from app.store.leases import claim
from worker.attempt import Attempt, LeaseLostError

# By name, so that a process imports only what its own queue needs.
JOBS: dict[Kind, str] = {
    "train": "worker.train:run",
    "import": "worker.import_:run",
    "evaluate": "worker.evaluate:run",
    "evaluate_cell": "worker.evaluate:run_part",
    "fold_in": "worker.fold_in:run",
}

log = logging.getLogger(__name__)


def run_job(database: Database, job_id: int) -> None:
    """Claim a job and run it. If it cannot be claimed, nothing happens: ask as often as needed."""
    seconds = database.settings.job_lease_seconds
    with database.write() as connection:
        job = claim(connection, job_id, worker_name(os.getpid()), seconds)
    if job:
        with log_context(job_id=job.id, kind=job.kind, attempt=job.attempts):
            _carry_out(Attempt(database, job))


def _carry_out(attempt: Attempt) -> None:
    level = logging.DEBUG if attempt.job.kind == "fold_in" else logging.INFO
    log.log(level, "The job begins.")
    try:
        with attempt.heartbeat():
            status, outcome = _outcome(attempt)
        with attempt.write() as connection:
            end_job(connection, attempt.job.id, status, **attempt.progress() | outcome)
        log.log(level if status == "succeeded" else logging.WARNING, "The job has %s.", status)
    except LeaseLostError:
        log.info("The job was cancelled or taken over.")
    except UnavailableError as error:
        log.warning("The job is tried again when its lease has run out: %s", with_notes(error))
        attempt.renew(error=str(error))


def _outcome(attempt: Attempt) -> tuple[Status, dict[str, object]]:
    try:
        result = resolve_name(JOBS[attempt.job.kind])(attempt)
    except (LeaseLostError, UnavailableError):
        raise
    except JmarsError as error:
        return "failed", {"error": str(error)}
    except Exception as error:
        log.exception("The job met an unexpected error.")
        # Its message might quote a review, which must not outlive its author's erasure here.
        return "failed", {"error": f"Unexpected {type(error).__name__}: see the worker's log."}
    return "succeeded", {"result": result, "progress": 1.0}
