"""One worker process: `python -m worker QUEUE`, as `app.runner` starts it."""

import os
import sys
from contextlib import suppress
from threading import Thread
from typing import cast

from app.bundles import prune_cache
from app.errors import UnavailableError
from app.logs import configure_logging
from app.runner import worker_name
from app.settings import Settings
from app.store import site
from app.store.database import Database
from app.store.housekeeping import keep_house
from app.store.jobs import Queue, enqueue_once
from app.store.leases import hand_back
from app.tuning import tune_process
from worker.runners import consume, poll, repeat

HOUSEKEEPING_SECONDS = 15


def main(queue: Queue) -> None:
    """Work until the parent closes standard input."""
    tune_process()
    settings = Settings.model_validate_json(sys.stdin.readline())
    configure_logging(settings)
    database = Database(settings)
    Thread(target=_exit_with_parent, args=[database], daemon=True).start()
    Thread(target=repeat, args=(lambda: _tidy(database), HOUSEKEEPING_SECONDS), daemon=True).start()
    if queue == "fold_in":
        _warm_up(database)
    if database.broker:
        consume(database, database.broker, queue)
    else:
        poll(database, queue)


def _warm_up(database: Database) -> None:
    """Queue a fold-in with nothing to do, so that no review waits for the model to load."""
    with suppress(UnavailableError), database.write() as connection:
        if site.active_version(connection):
            enqueue_once(connection, "fold_in")


def _tidy(database: Database) -> None:
    with database.write() as connection:
        keep_house(connection, database.settings)
    prune_cache(database)


def _exit_with_parent(database: Database) -> None:
    os.read(sys.stdin.fileno(), 1)  # sys.stdin.read() would hold a lock that exiting needs
    with suppress(UnavailableError), database.write() as connection:
        hand_back(connection, worker_name(os.getpid()), crashed=False)
    os._exit(0)  # a kernel cannot be interrupted, and the job's work is repeated anyway


if __name__ == "__main__":
    main(cast(Queue, sys.argv[1]))
