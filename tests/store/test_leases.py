from dataclasses import replace
from datetime import timedelta

import pytest

from app.errors import ConflictError, NotFoundError
from app.store import jobs, leases
from app.store.tables import now

HELD, RUN_OUT = 60, -1  # leases, in seconds


def test_a_held_job_cannot_be_claimed_again(connection):
    job_id = jobs.enqueue(connection, "train", {"seed": 3})
    claimed = leases.claim(connection, job_id, "a", HELD)
    assert (claimed.status, claimed.attempts, claimed.payload) == ("running", 1, {"seed": 3})
    assert leases.claim(connection, job_id, "b", HELD) is None


def test_a_queue_runs_in_order_and_fold_in_does_not_wait_for_it(connection):
    kinds = ("import", "train", "fold_in")
    importing, training, folding = (jobs.enqueue(connection, kind, {}) for kind in kinds)
    assert leases.claim(connection, training, "a", HELD) is None
    assert leases.claim(connection, importing, "a", HELD)
    assert leases.claim(connection, folding, "b", HELD)
    jobs.end_job(connection, importing, "succeeded")
    assert leases.due_job(connection, "training") == training


def test_a_job_whose_lease_ran_out_goes_to_the_next_worker_alone(connection):
    job_id = jobs.enqueue(connection, "train", {})
    first = leases.claim(connection, job_id, "host:1", RUN_OUT)
    second = leases.claim(connection, job_id, "host:1", HELD)  # a restarted container's name
    assert (leases.holds(connection, first), leases.holds(connection, second)) == (False, True)


def test_a_job_that_kills_every_worker_fails_and_frees_its_queue(connection):
    fatal, behind = (jobs.enqueue(connection, "train", {}) for _ in range(2))
    claims = [leases.claim(connection, fatal, "a", RUN_OUT) for _ in range(4)]
    assert [bool(claim) for claim in claims] == [True, True, True, False]
    failed = jobs.get_job(connection, fatal)
    assert failed.status == "failed"
    assert "Tried 3 times" in failed.error
    assert leases.due_job(connection, "training") == behind


@pytest.mark.parametrize(("crashed", "attempts"), [(True, 2), (False, 1)])
def test_only_a_crash_costs_an_attempt(connection, crashed, attempts):
    job_id = jobs.enqueue(connection, "train", {})
    leases.claim(connection, job_id, "a", HELD)
    leases.hand_back(connection, "another", crashed=crashed)
    assert leases.due_job(connection, "training") is None
    leases.hand_back(connection, "a", crashed=crashed)
    assert leases.claim(connection, job_id, "b", HELD).attempts == attempts


def test_cancelling_takes_the_lease_away_and_can_be_repeated(connection):
    job_id = jobs.enqueue(connection, "train", {})
    claimed = leases.claim(connection, job_id, "a", HELD)
    assert [jobs.cancel_job(connection, job_id).status for _ in range(2)] == ["cancelled"] * 2
    assert not leases.holds(connection, claimed)
    assert leases.due_job(connection, "training") is None


def test_a_finished_or_unknown_job_cannot_be_cancelled(connection):
    job_id = jobs.enqueue(connection, "train", {})
    jobs.end_job(connection, job_id, "succeeded")
    with pytest.raises(ConflictError, match="already succeeded"):
        jobs.cancel_job(connection, job_id)
    for unknown in (0, job_id + 1, 10**30):
        with pytest.raises(NotFoundError):
            jobs.cancel_job(connection, unknown)


def test_fold_ins_merge_while_they_wait_but_not_with_one_under_way(connection):
    first = jobs.enqueue_once(connection, "fold_in")
    assert jobs.enqueue_once(connection, "fold_in") == first
    leases.claim(connection, first, "a", HELD)
    assert jobs.enqueue_once(connection, "fold_in") != first


def test_time_left_follows_the_pace_so_far(connection):
    job = leases.claim(connection, jobs.enqueue(connection, "train", {}), "a", HELD)
    assert job.seconds_left is None
    quarter = replace(job, progress=0.25, started_at=now() - timedelta(hours=1))
    assert quarter.seconds_left == pytest.approx(3 * 3600, rel=0.01)
