"""`run_job`, with small jobs of the tests' own in place of a training."""

import threading
import time

import pytest

from app.errors import InvalidError, UnavailableError
from app.store import jobs, leases, site
from worker import running


@pytest.fixture
def run(database, monkeypatch):
    """Run a function as a job, and return the job's row afterwards."""

    def run_as_job(work):
        monkeypatch.setattr(running, "work", work, raising=False)
        monkeypatch.setitem(running.JOBS, "train", "worker.running:work")
        with database.write() as connection:
            job_id = jobs.enqueue(connection, "train", {"seed": 3})
        running.run_job(database, job_id)
        return row(database, job_id)

    return run_as_job


def row(database, job_id):
    with database.read() as connection:
        return jobs.get_job(connection, job_id)


def test_a_job_runs_once_however_many_workers_hear_of_it(database, run):
    calls = []

    def work(attempt):
        calls.append(attempt.job.payload)
        rival = threading.Thread(target=running.run_job, args=(database, attempt.job.id))
        rival.start()
        rival.join()
        return {"answer": 42}

    job = run(work)
    running.run_job(database, job.id)
    assert (job.status, job.result, job.progress) == ("succeeded", {"answer": 42}, 1)
    assert calls == [{"seed": 3}]


def test_the_heartbeat_shows_progress_and_extends_the_lease(database, run):
    seen = []

    def work(attempt):
        for loss in (2.0, float("nan"), 1.0):
            attempt.report("sampling", 0.5, loss)
        while (job := row(database, attempt.job.id)).losses != [2.0, 1.0]:
            time.sleep(0.05)
        seen.append((job.phase, job.progress, job.leased_until > attempt.job.leased_until))

    run(work)
    assert seen == [("sampling", 0.5, True)]


def test_a_cancelled_job_stops_at_its_next_report(database, run):
    def work(attempt):
        with database.write() as connection:
            jobs.cancel_job(connection, attempt.job.id)
        for _ in range(600):
            attempt.report("sampling", 0.5)
            time.sleep(0.05)
        pytest.fail("the job was never stopped")

    assert run(work).status == "cancelled"


def test_a_worker_whose_job_was_taken_over_writes_nothing(database, run):
    def work(attempt):
        with database.write() as connection:
            leases.renew(connection, attempt.job.id, seconds=-1)
            leases.claim(connection, attempt.job.id, "successor", 60)
        with attempt.write() as connection:
            site.put(connection, "pinned", True)

    job = run(work)
    assert (job.status, job.worker) == ("running", "successor")
    with database.read() as connection:
        assert site.get(connection, "pinned") is None


@pytest.mark.parametrize(
    ("raised", "status", "shown"),
    [
        (InvalidError("Row 3 has no rating."), "failed", "Row 3 has no rating."),
        (KeyError("a review's words"), "failed", "Unexpected KeyError: see the worker's log."),
        (UnavailableError("The database is busy."), "running", "The database is busy."),
    ],
)
def test_a_job_says_what_went_wrong_and_only_an_outage_is_retried(run, raised, status, shown):
    def work(attempt):
        raise raised

    job = run(work)
    assert (job.status, job.error) == (status, shown)
