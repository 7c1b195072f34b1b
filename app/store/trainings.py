"""Asking for a training: by an admin, by the clock, or by the number of new reviews."""

from contextlib import suppress
from datetime import timedelta
from typing import Annotated, Literal

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field

from app.errors import ConflictError
from app.settings import Settings
from app.store import aspects, jobs, models, site
from app.store.changes import data_changed_since
from app.store.tables import now, reviews

PAUSE_AFTER_FAILURE = timedelta(hours=1)


class TrainingRequest(BaseModel):
    """What can be chosen for one training."""

    model_config = ConfigDict(extra="forbid")

    preset: Literal["default", "paper"] = "default"
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


def request_training(connection: sa.Connection, request: TrainingRequest) -> int:
    """Return the id of a job that trains so, with the stored seeds. Asking twice starts one."""
    seeds = [[seed.id, seed.name, list(seed.words)] for seed in aspects.seeds(connection)]
    payload = request.model_dump() | {"seeds": seeds}
    ahead = jobs.unfinished_jobs(connection, "training")
    if ahead and (ahead[-1].kind, ahead[-1].payload) == ("train", payload):
        return ahead[-1].id
    if not ahead and connection.scalar(sa.select(reviews.c.number).limit(1)) is None:
        raise ConflictError("There are no reviews to learn from: import some first.")
    return jobs.enqueue(connection, "train", payload)


def retrain_if_due(connection: sa.Connection, settings: Settings) -> int | None:
    """Repeat the active model's training, if enough reviews or time have come since the last."""
    active = site.active_version(connection)
    if not active or models.is_pinned(connection) or jobs.unfinished_jobs(connection, "training"):
        return None
    for last in jobs.list_jobs(connection, 1, kind="train"):
        if last.status != "succeeded" and now() - (last.finished_at or now()) < PAUSE_AFTER_FAILURE:
            return None
    if not _is_stale(connection, models.list_models(connection)[0], settings):
        return None
    request = TrainingRequest(**models.get_model(connection, active).settings)
    with suppress(ConflictError):  # every review has been deleted
        return request_training(connection, request)
    return None


def _is_stale(connection: sa.Connection, newest: models.ModelVersion, settings: Settings) -> bool:
    if enough := settings.retrain_after_reviews:
        unseen = sa.select(reviews.c.position).where(reviews.c.position > newest.trained_through)
        if connection.scalar(unseen.offset(enough - 1).limit(1)):
            return True
    hours = (now() - newest.created_at) / timedelta(hours=1)
    return 0 < settings.retrain_every_hours <= hours and data_changed_since(
        connection, newest.trained_through
    )
