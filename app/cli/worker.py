"""`jmars worker`."""

import logging
import signal
from contextlib import suppress
from typing import Annotated, Literal

import typer


def worker(
    queue: Annotated[
        Literal["training", "fold_in"] | None,
        typer.Option(help="Serve only this queue. Imports are in the training queue."),
    ] = None,
) -> None:
    """Run jobs until stopped: a Celery worker for each queue."""
    from app.logs import configure_logging
    from app.runner import ALL_QUEUES, running_workers
    from app.settings import load_settings
    from app.store.database import open_database

    settings = load_settings()
    configure_logging(settings)
    open_database(settings).close()
    queues = [queue] if queue else ALL_QUEUES
    source = "Redis" if settings.redis_url else "the database (JMARS_REDIS_URL is not set)"
    with running_workers(settings, queues), suppress(KeyboardInterrupt, SystemExit):
        logging.getLogger(__name__).info("Taking %s jobs from %s.", " and ".join(queues), source)
        signal.pause()
