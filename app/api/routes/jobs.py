"""Starting trainings, and watching and cancelling jobs."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import Path, Query
from pydantic import Field

from app.api.access import Admin
from app.api.routing import guarded_router
from app.serving.cursors import cut_page, last_number
from app.serving.requests import Body, Paging
from app.store import jobs
from app.store.trainings import TrainingRequest, request_training

router = guarded_router("jobs", "/v1/admin")

JobId = Annotated[int, Path(ge=1, lt=2**63)]


class Training(TrainingRequest, Body):
    """What can be chosen for a training. It learns the stored aspects."""


class JobFilters(Paging):
    """Which jobs to list."""

    kind: jobs.Kind | None = Field(
        default=None, description="Without it, all but the many fold-ins and cells."
    )


@dataclass(slots=True)
class Accepted:
    """The job that will do the work."""

    job_id: int


@dataclass(slots=True)
class Job:
    """`progress` runs from 0 to 1, `losses` is a training's curve, and `error` why it failed."""

    job_id: int
    kind: jobs.Kind
    status: jobs.Status
    phase: str | None
    progress: float
    seconds_left: float | None
    losses: list[float] | None
    result: dict[str, Any] | None
    error: str | None
    attempts: int
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @classmethod
    def of(cls, job: jobs.Job) -> Self:
        """Return what is shown of a job's row."""
        return cls(job.id, *(getattr(job, field.name) for field in fields(cls)[1:]))


@dataclass(slots=True)
class Jobs:
    """Jobs, the newest first."""

    jobs: list[Job]
    next_cursor: str | None


@router.post("/trainings", status_code=202)
async def start_training(call: Admin, training: Training | None = None) -> Accepted:
    """Train a model, which activates if it passes the gate. Asking twice starts one."""
    return Accepted(await call.service.write(request_training, training or Training()))


@router.get("/jobs")
async def list_jobs(filters: Annotated[JobFilters, Query()], call: Admin) -> Jobs:
    """List jobs."""
    before = last_number("jobs", filters.cursor)
    rows = await call.service.read(
        jobs.list_jobs, filters.limit + 1, before=before, kind=filters.kind
    )
    page, cursor = cut_page("jobs", rows, filters.limit, lambda job: job.id)
    return Jobs([Job.of(job) for job in page], cursor)


@router.get("/jobs/{job_id}")
async def get_job(job_id: JobId, call: Admin) -> Job:
    """How a job is getting on. Once it has succeeded, this process answers with its work."""
    job = await call.service.read(jobs.get_job, job_id)
    if job.status == "succeeded":
        await call.service.serve_active_model()
    return Job.of(job)


@router.post("/jobs/{job_id}/cancel")
async def cancel_job(job_id: JobId, call: Admin) -> Job:
    """Cancel a job that waits or runs."""
    return Job.of(await call.service.write(jobs.cancel_job, job_id))
