"""Waiting for a job, with a progress bar."""

import math
import time
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from app.store.database import Database
    from app.store.jobs import Job

PATIENCE_SECONDS = 10


def watch(database: "Database", job_id: int, noun: str) -> "Job":
    """Return the job once it has ended. Ctrl-C cancels it."""
    from app.store.jobs import cancel_job

    try:
        return _follow(database, job_id)
    except KeyboardInterrupt:
        with database.write() as connection:
            cancel_job(connection, job_id)
        typer.echo(f"The {noun} is cancelled.", err=True)
        raise


def _follow(database: "Database", job_id: int) -> "Job":
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    from app.store.jobs import UNFINISHED, get_job

    console = Console(stderr=True, highlight=False)
    hint_at = time.monotonic() + PATIENCE_SECONDS if database.broker else math.inf
    with Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=console) as bar:
        task = bar.add_task("", total=1)
        phases: set[str | None] = {None}
        while True:
            with database.read() as connection:
                job = get_job(connection, job_id)
            if job.status not in UNFINISHED:
                bar.update(task, description=job.status, completed=job.progress)
                return job
            bar.update(task, description=job.phase or job.status, completed=job.progress)
            if job.phase not in phases and not console.is_terminal:  # a log file shows no bar
                console.print(f"{job.progress:4.0%} {job.phase}")
                phases.add(job.phase)
            if job.status == "queued" and time.monotonic() > hint_at:
                console.print("No worker has taken the job yet. Is `jmars worker` running?")
                hint_at = math.inf
            time.sleep(0.1)
