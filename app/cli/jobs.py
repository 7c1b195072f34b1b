"""`jmars jobs`."""

from typing import Annotated

import typer

from app.cli.store import configured_database
from app.cli.tables import print_table

jobs = typer.Typer(help="Watch and cancel trainings, imports and evaluations.")


@jobs.callback(invoke_without_command=True)
def by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_()


@jobs.command("list")
def list_(limit: Annotated[int, typer.Option(min=1, max=10_000)] = 20) -> None:
    """Show the latest jobs: how far each has got, or why it failed."""
    from app.store.jobs import list_jobs

    with configured_database() as database, database.read() as connection:
        latest = list_jobs(connection, limit)
    if not latest:
        typer.echo("There are no jobs yet.")
        return
    print_table(
        ["id", "kind", "created", "status", "done", "seconds left", "phase or error"],
        (
            [
                *(job.id, job.kind, job.created_at, job.status, f"{job.progress:.0%}"),
                job.seconds_left and round(job.seconds_left),
                job.error or (job.phase if job.status == "running" else None),
            ]
            for job in latest
        ),
    )


@jobs.command()
def cancel(job_id: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Cancel a job that is queued or running."""
    from app.store.jobs import cancel_job

    with configured_database() as database, database.write() as connection:
        cancel_job(connection, job_id)
    typer.echo(f"Job {job_id} is cancelled.")
