"""Starting an evaluation, and reading its report."""

from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from app.api.access import Admin
from app.api.routes.jobs import Accepted, JobId
from app.api.routing import guarded_router
from app.serving.requests import Body
from app.store.evaluations import EvaluationRequest, request_evaluation
from app.store.jobs import Job, get_job

router = guarded_router("evaluations", "/v1/admin")


class EvaluationChoices(EvaluationRequest, Body):
    """What can be chosen for an evaluation. It learns the stored aspects."""


@router.post("/evaluations", status_code=202)
async def start_evaluation(call: Admin, choices: EvaluationChoices | None = None) -> Accepted:
    """Compare the models on held-out reviews. The job's `result` holds the figures."""
    return Accepted(await call.service.write(request_evaluation, choices or EvaluationChoices()))


@router.get("/evaluations/{job_id}/report", response_class=HTMLResponse)
async def evaluation_report(job_id: JobId, call: Admin) -> str:
    """A finished evaluation as one page, with plots."""
    return await run_in_threadpool(_report, await call.service.read(get_job, job_id))


def _report(job: Job) -> str:
    # These bring the training code along, which would slow every start of the API.
    from app.evaluation.report import report_html
    from app.evaluation.result import evaluation_of

    return report_html(evaluation_of(job))
