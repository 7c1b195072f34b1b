"""Asking for an evaluation, and reading the reviews that it is about."""

from collections.abc import Sequence
from typing import Annotated

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field

from app.errors import ConflictError
from app.store import aspects, jobs
from app.store.corpus import read_reviews
from app.store.tables import reviews
from models_core.aspects.seeds import Seed
from models_core.evaluation.plan import FEWEST_REVIEWS, MOST_ROUNDS, USUAL_ROUNDS, SplitKind
from models_core.reviews import Reviews

TOO_FEW = f"An evaluation needs {FEWEST_REVIEWS} reviews or more, not counting a user's repeats."


class EvaluationRequest(BaseModel):
    """What can be chosen for one evaluation."""

    model_config = ConfigDict(extra="forbid")

    split: SplitKind = Field(default="random", description="`time` holds out the newest reviews.")
    grid: bool = Field(default=False, description="Fit every size of the paper's grid.")
    departures: bool = Field(default=False, description="Switch each of the default's off in turn.")
    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS)] = USUAL_ROUNDS
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


class EvaluationOrder(BaseModel):
    """An evaluation job's payload."""

    request: EvaluationRequest
    seeds: tuple[Seed, ...]
    last_review: int  # later ones are left out, so that every cell has the same split


def request_evaluation(
    connection: sa.Connection, request: EvaluationRequest, seeds: Sequence[Seed] | None = None
) -> int:
    """Return the id of a job that evaluates so. Asking twice starts one."""
    if not connection.scalar(sa.select(reviews.c.number).offset(FEWEST_REVIEWS - 1).limit(1)):
        raise ConflictError(TOO_FEW)
    payload = EvaluationOrder(
        request=request,
        seeds=tuple(aspects.seeds(connection) if seeds is None else seeds),
        last_review=connection.execute(sa.select(sa.func.max(reviews.c.number))).scalar_one(),
    ).model_dump(mode="json")
    for job in jobs.unfinished_jobs(connection, "training"):
        if (
            job.kind == "evaluate"
            and job.payload | {"last_review": payload["last_review"]} == payload
        ):
            return job.id
    return jobs.enqueue(connection, "evaluate", payload)


def ordered_reviews(connection: sa.Connection, order: EvaluationOrder) -> Reviews:
    """Return the reviews that were there when the evaluation was asked for, and still are."""
    return read_reviews(connection, reviews.c.number <= order.last_review)
