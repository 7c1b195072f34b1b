"""The two ways in which a process comes by its jobs: from the table, or from Celery."""

import logging
import os
import resource
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from app.broker import TASK, Broker, celery_app
from app.errors import UnavailableError, with_notes
from app.store.database import Database
from app.store.jobs import Queue
from app.store.leases import due_job
from worker.running import run_job

POLL_SECONDS = 0.1
RESEND_SECONDS = 2
RETRY_SECONDS = 2
RETIRE_ABOVE_BYTES = 1024**3

log = logging.getLogger(__name__)


def poll(database: Database, queue: Queue) -> NoReturn:
    """Watch the table, and run whatever is due."""

    def run_due_jobs() -> None:
        while job_id := _due(database, queue):
            _run(database, queue, job_id)

    repeat(run_due_jobs, POLL_SECONDS)


def consume(database: Database, broker: Broker, queue: Queue) -> None:
    """Be a Celery worker of one queue.

    A message is only a hint, so none needs acknowledging late. Whatever Redis loses, and whatever
    a dead worker held, shows in the table as due and is sent again.
    """
    celery = celery_app(database.settings)

    def send_due_job() -> None:
        if job_id := _due(database, queue):
            broker.send({job_id: queue})

    def task(job_id: int) -> None:
        _run(database, queue, job_id)
        send_due_job()  # its own message may have come while it was not yet in turn

    celery.task(task, name=TASK, throws=(UnavailableError,))
    threading.Thread(target=repeat, args=(send_due_job, RESEND_SECONDS), daemon=True).start()
    # The solo pool runs tasks in this process. After a fork, numba aborts and polars hangs.
    celery.WorkController(
        queues=[queue],
        pool_cls="solo",
        prefetch_multiplier=1,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def repeat(work: Callable[[], None], seconds: float) -> NoReturn:
    """Do something for ever, with pauses, outlasting any failure of the database."""
    while True:
        try:
            work()
        except UnavailableError as error:
            log.warning("%s Trying again.", with_notes(error))
            time.sleep(RETRY_SECONDS)
        except Exception:
            log.exception("Unexpected error. Trying again.")
            time.sleep(RETRY_SECONDS)
        time.sleep(seconds)


def _run(database: Database, queue: Queue, job_id: int) -> None:
    """Run a job. Allocators keep what a large one used, so then make way for a fresh process."""
    run_job(database, job_id)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    if queue == "training" and peak > RETIRE_ABOVE_BYTES and not _due(database, queue):
        os._exit(0)


def _due(database: Database, queue: Queue) -> int | None:
    with database.read() as connection:
        return due_job(connection, queue)
