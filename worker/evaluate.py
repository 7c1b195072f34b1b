"""The evaluation job. Each cell is a job of its own, so that idle workers take their share."""

import time
from typing import Any

from pydantic import TypeAdapter

from app.errors import ConflictError, JmarsError
from app.evaluation.result import CellRun, Evaluation, Sizes
from app.store import jobs, site
from app.store.corpus import read_catalogue
from app.store.database import Database
from app.store.evaluations import TOO_FEW, EvaluationOrder, ordered_reviews
from app.store.jobs import PART_OF, UNFINISHED, Job
from app.store.leases import due_job
from models_core.evaluation.marks import usual_marks
from models_core.evaluation.outcomes import Experiment, Outcome, run_cell
from models_core.evaluation.plan import FEWEST_REVIEWS, Cell, plan
from models_core.evaluation.splits import split_reviews
from models_core.evaluation.summary import summarise
from worker.attempt import Attempt
from worker.running import run_job

WAIT_SECONDS = 0.2

_OUTCOME = TypeAdapter(Outcome)


def run(attempt: Attempt) -> dict[str, Any]:
    """Share the cells out, help to run them, and compare them. Finished ones outlast a crash."""
    order = EvaluationOrder.model_validate(attempt.job.payload)
    attempt.report("reading reviews", 0)
    sizes = _share_out(attempt, order)
    parts = _see_through(attempt)
    results = {_cell_of(part): (part, part.result or {}) for part in parts}
    return Evaluation(
        request=order.request,
        reviews=sizes,
        tables=summarise(
            {cell: _OUTCOME.validate_python(r["outcome"]) for cell, (_, r) in results.items()}
        ),
        cells=[
            CellRun(model=cell.name, worker=part.worker or "", cpu_seconds=result["cpu_seconds"])
            for cell, (part, result) in results.items()
        ],
    ).model_dump(mode="json")


def run_part(attempt: Attempt) -> dict[str, Any]:
    """Fit and measure one cell."""
    started, cell = time.process_time(), _cell_of(attempt.job)
    experiment = _experiment(attempt.database, EvaluationOrder.model_validate(attempt.job.payload))
    outcome = run_cell(cell, experiment, lambda fraction: attempt.report(cell.name, fraction))
    seconds = time.process_time() - started
    return {"outcome": _OUTCOME.dump_python(outcome, mode="json"), "cpu_seconds": seconds}


def _share_out(attempt: Attempt, order: EvaluationOrder) -> Sizes:
    split, request = _experiment(attempt.database, order).split, order.request
    marked = len(usual_marks(split.training)) > 1
    with attempt.write() as connection:
        if not jobs.parts_of(connection, attempt.job.id):
            for cell in plan(grid=request.grid, departures=request.departures, marks=marked):
                payload = attempt.job.payload | {PART_OF: attempt.job.id, "cell": list(cell)}
                jobs.enqueue(connection, "evaluate_cell", payload)
    return Sizes(**{name: len(part) for name, part in split._asdict().items()})


def _see_through(attempt: Attempt) -> list[Job]:
    """Run whichever cell no other worker holds, until all have succeeded."""
    while True:
        with attempt.database.read() as connection:
            parts = jobs.parts_of(connection, attempt.job.id)
            due = due_job(connection, "training")
        left = {part.id: part for part in parts if part.status != "succeeded"}
        if not left:
            return parts
        for part in left.values():
            if part.status not in UNFINISHED:
                raise JmarsError(f"{_cell_of(part).name}: {part.error or 'It was cancelled.'}")
        due = due if due in left else None
        attempt.report(_cell_of(left[due or min(left)]).name, 1 - len(left) / len(parts))
        if due:
            run_job(attempt.database, due)
        else:
            time.sleep(WAIT_SECONDS)


def _experiment(database: Database, order: EvaluationOrder) -> Experiment:
    with database.read() as connection:
        reviews = ordered_reviews(connection, order)
        catalogue, scale = read_catalogue(connection), site.scale(connection)
    request = order.request
    split = split_reviews(reviews, request.split, request.seed)
    if scale is None or sum(map(len, split)) < FEWEST_REVIEWS:
        raise ConflictError(TOO_FEW)
    return Experiment(split, catalogue, scale, order.seeds, request.rounds, request.seed)


def _cell_of(part: Job) -> Cell:
    return Cell(*part.payload["cell"])
