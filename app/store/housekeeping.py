"""What a worker does every little while: start what is due, and delete what is spent."""

from datetime import timedelta

import sqlalchemy as sa

from app.settings import Settings
from app.store import jobs, models, site, tables, uploads
from app.store.changes import data_changed_since
from app.store.trainings import retrain_if_due

KEEP_FOLD_IN_JOBS = timedelta(hours=1)
KEEP_OTHER_JOBS = timedelta(days=90)
KEEP_LEFTOVERS = timedelta(days=1)


def keep_house(connection: sa.Connection, settings: Settings) -> None:
    """Do everything that is due. Any number of workers may call this."""
    retrain_if_due(connection, settings)
    _resume_folding(connection)
    models.prune_models(connection, settings.keep_models)
    _delete_spent_rows(connection)
    uploads.delete_abandoned(connection)


def _resume_folding(connection: sa.Connection) -> None:
    """Changes queue their own fold-in, but that one may have failed or been cancelled."""
    active = site.active_version(connection)
    if active and data_changed_since(
        connection, models.get_model(connection, active).folded_through
    ):
        jobs.enqueue_once(connection, "fold_in")


def _delete_spent_rows(connection: sa.Connection) -> None:
    now = tables.now()
    job, change = tables.jobs.c, tables.changes.c
    # Rolling back to a version replays the changes since its training, so those must stay.
    oldest_needed = sa.select(sa.func.min(tables.models.c.trained_through)).scalar_subquery()
    for spent in (
        tables.jobs.delete().where(
            job.kind == "fold_in", job.finished_at < now - KEEP_FOLD_IN_JOBS
        ),
        tables.jobs.delete().where(job.finished_at < now - KEEP_OTHER_JOBS),
        tables.changes.delete().where(
            change.position < oldest_needed, change.created_at < now - KEEP_LEFTOVERS
        ),
    ):
        connection.execute(spent)
