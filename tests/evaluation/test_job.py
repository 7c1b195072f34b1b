"""The command, the route and the job behind both."""

import json

import pytest

from app.ingest.records import Review
from app.ingest.writing import post_reviews
from app.sample.catalogue import generate
from app.store import jobs, leases
from app.store.evaluations import EvaluationRequest, request_evaluation
from app.store.models import list_models
from models_core.evaluation import outcomes
from tests.api.site import serving
from worker import evaluate
from worker.running import run_job

QUICK = EvaluationRequest(rounds=2)


class PowerCutError(BaseException):
    pass


def queued(database, reviews=None):
    post_reviews(database, reviews or generate(200).reviews)
    with database.write() as connection:
        return request_evaluation(connection, QUICK)


def state(database, job_id):
    with database.read() as connection:
        return jobs.get_job(connection, job_id), jobs.parts_of(connection, job_id)


@pytest.fixture
def before_each_cell(monkeypatch):
    def intercept(act):
        def run_cell(cell, *arguments):
            act(cell)
            return outcomes.run_cell(cell, *arguments)

        monkeypatch.setattr(evaluate, "run_cell", run_cell)

    return intercept


def test_the_command_prints_tables_or_json_and_writes_both_files(sqlite_database, jmars, tmp_path):
    post_reviews(sqlite_database, generate(200).reviews)
    shown = jmars("evaluate", "--rounds", 2, "--split", "time", "--aspects", "films")
    assert shown.returncode == 0, shown.stderr
    assert (
        "Split by time: 160 reviews to train on, 20 to tune on and 20 to test on." in shown.stdout
    )
    assert "published JMARS K=5 A=20" in shown.stdout
    [report] = (tmp_path / "data" / "evaluations").glob("*.html")
    assert f"Wrote {report}" in shown.stderr

    printed = jmars("evaluate", "--rounds", 2, "--json", "--output", tmp_path / "out")
    [written] = (tmp_path / "out").glob("*.json")
    assert json.loads(printed.stdout) == json.loads(written.read_text())
    with sqlite_database.read() as connection:
        assert not list_models(connection)


def test_the_command_refuses_too_few_reviews_at_once(sqlite_database, jmars):
    post_reviews(sqlite_database, generate(99).reviews)
    refused = jmars("evaluate")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "needs 100 reviews or more" in refused.stderr


def test_a_users_repeats_do_not_make_up_the_number(sqlite_database):
    job_id = queued(sqlite_database, [Review("film", 4.0, "fan", f"Take {n}") for n in range(100)])
    run_job(sqlite_database, job_id)
    assert "needs 100 reviews or more" in state(sqlite_database, job_id)[0].error


def test_the_route_starts_one_job_on_the_reviews_so_far_and_serves_its_report(database):
    with serving(database.settings) as site:
        site.problem(409, "POST", "admin/evaluations")
        site.problem(422, "POST", "admin/evaluations", {"rounds": 0})
        post_reviews(site.database, generate(200).reviews)
        job_id = site.post("admin/evaluations", rounds=2)["job_id"]
        post_reviews(site.database, [Review("late", 1.0) for _ in range(50)])
        assert site.post("admin/evaluations", rounds=2)["job_id"] == job_id
        report = f"admin/evaluations/{job_id}/report"
        assert "it is queued" in site.problem(409, "GET", report)["detail"]

        site.work(["training"])
        [job] = site.get("admin/jobs")["jobs"]
        assert job["result"]["reviews"] == {"training": 160, "validation": 20, "test": 20}
        page = site.send("GET", report)
        assert page.headers["content-type"] == "text/html; charset=utf-8"
        assert f"{job['result']['tables']['ratings'][-1]['mse']:.4f}" in page.text
        cell = site.get("admin/jobs", kind="evaluate_cell")["jobs"][0]["job_id"]
        site.problem(404, "GET", f"admin/evaluations/{cell}/report")


def test_only_the_parts_of_the_first_job_run_beside_it_and_they_end_with_it(database):
    with database.write() as connection:
        whole, behind = (jobs.enqueue(connection, kind, {}) for kind in ("evaluate", "train"))
        parts = [jobs.enqueue(connection, "evaluate_cell", {jobs.PART_OF: whole}) for _ in "ab"]
        claims = [leases.claim(connection, each, "a", 60) for each in (whole, behind, *parts[::-1])]
        assert list(map(bool, claims)) == [True, False, True, True]
        assert leases.due_job(connection, "training") is None
        jobs.cancel_job(connection, whole)
        assert not any(leases.holds(connection, part) for part in claims[2:])
        assert leases.due_job(connection, "training") == behind


def test_cells_that_finished_before_a_crash_are_not_run_again(sqlite_database, before_each_cell):
    job_id, begun = queued(sqlite_database), []

    def crash_once(cell):
        begun.append(cell.family)
        if len(begun) == 3:
            raise PowerCutError

    before_each_cell(crash_once)
    with pytest.raises(PowerCutError):
        run_job(sqlite_database, job_id)
    with sqlite_database.write() as connection:
        leases.hand_back(connection, jobs.get_job(connection, job_id).worker, crashed=True)
    run_job(sqlite_database, job_id)
    job, parts = state(sqlite_database, job_id)
    assert (job.status, [part.attempts for part in parts]) == ("succeeded", [1, 1, 2, 1, 1, 1, 1])


def test_a_cell_that_fails_ends_the_evaluation_and_is_named(sqlite_database, before_each_cell):
    job_id = queued(sqlite_database)
    before_each_cell(lambda cell: 1 / (cell.family != "biases"))
    run_job(sqlite_database, job_id)
    job, parts = state(sqlite_database, job_id)
    assert job.error.startswith("tuned biases: Unexpected ZeroDivisionError")
    assert [part.status for part in parts] == ["succeeded", "failed", *["cancelled"] * 5]
