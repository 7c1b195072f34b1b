"""What an evaluation job leaves: the JSON that `jmars evaluate --json` prints."""

from pydantic import BaseModel

from app.errors import ConflictError, NotFoundError
from app.store.evaluations import EvaluationRequest
from app.store.jobs import Job
from models_core.evaluation.summary import Summary


class Sizes(BaseModel):
    """The number of reviews in each part of the split."""

    training: int
    validation: int
    test: int


class CellRun(BaseModel):
    """Where a cell ran, and what it cost."""

    model: str
    worker: str
    cpu_seconds: float


class Evaluation(BaseModel):
    """It holds figures only: no review, user or item."""

    request: EvaluationRequest
    reviews: Sizes
    tables: Summary
    cells: list[CellRun]

    @property
    def outline(self) -> str:
        """Say in a sentence what was run."""
        request, sizes = self.request, self.reviews
        how = {"random": "at random", "time": "by time"}[request.split]
        return (
            f"Split {how}: {sizes.training:,} reviews to train on, {sizes.validation:,} to tune on "
            f"and {sizes.test:,} to test on. HFT and the published JMARS ran {request.rounds} "
            f"rounds. Seed {request.seed}."
        )


def evaluation_of(job: Job) -> Evaluation:
    """Return a job's result, if it is an evaluation that has succeeded."""
    if job.kind != "evaluate":
        raise NotFoundError(f"Job {job.id} is not an evaluation.")
    if job.result is None:
        raise ConflictError(job.error or f"Evaluation {job.id} has no result: it is {job.status}.")
    return Evaluation.model_validate(job.result)
