"""Trainings and fold-ins on real Celery workers, which are killed, stopped and cancelled."""

from tests.processes import eventually, kill_process_of
from tests.production.deployment import load


def versions_of(api, job_id):
    stored = api.answer("/v1/admin/models")["models"]
    return [model["version"] for model in stored if model["job_id"] == job_id]


def test_a_training_whose_host_dies_is_taken_up_while_the_old_model_serves(site, api):
    old = api.version()
    with load(api.recommend) as answers:
        job_id = api.train(preset="paper")
        site.kill_worker("training", site.under_way(job_id))
        assert api.train(preset="paper") == job_id
        site.start_worker("training")
        eventually(lambda: site.job(job_id).attempts == 2)
        assert {answer["model_version"] for answer in answers} == {old}
        job = site.finished(job_id)
    assert (job.status, job.attempts) == ("succeeded", 2)
    assert versions_of(api, job_id) == [job.result["version"]]


def test_a_process_killed_with_its_model_half_stored_is_restarted_and_stores_one(site, api):
    with load(api.recommend):
        with site.trap("model_chunks") as sprung:
            job_id = api.train()
            sprung()
            kill_process_of(site.job(job_id))
        job = site.finished(job_id)
    assert (job.status, job.attempts) == ("succeeded", 2)
    assert versions_of(api, job_id) == [job.result["version"]]


def test_a_fold_in_killed_while_saving_is_taken_up_by_another_worker(site, api):
    eventually(lambda: not site.unfinished("fold_in"))
    with load(api.recommend):
        with site.trap("folded") as sprung:
            user = api.review_as_newcomer()
            sprung()
            job = site.unfinished("fold_in")[0]
            site.kill_worker("fold-in", job)
        assert not api.answer(f"/v1/reviews/{user}")["folded_in"]
        site.start_worker("fold-in")
        job = site.finished(job.id)
    assert (job.status, job.attempts) == ("succeeded", 2)
    assert job.result == {"folded": 2}  # the user and the item
    eventually(lambda: api.knows(user))


def test_a_stopped_worker_hands_back_its_training_and_fold_in_does_not_wait(site, api):
    job_id = api.train(preset="paper")
    site.under_way(job_id)
    assert site.workers["training"].stop() == 0
    assert (site.job(job_id).status, site.job(job_id).attempts) == ("queued", 0)

    user = api.review_as_newcomer()
    eventually(lambda: api.knows(user))
    api.answer(f"/v1/admin/jobs/{job_id}/cancel", {})
    site.start_worker("training")


def test_a_cancelled_training_stores_nothing_and_frees_its_worker(site, api):
    cancelled = api.train(preset="paper")
    worker = site.under_way(cancelled).worker
    assert api.answer(f"/v1/admin/jobs/{cancelled}/cancel", {})["status"] == "cancelled"
    following = api.train(preset="paper", seed=1)
    assert eventually(lambda: site.job(following).worker) == worker
    api.answer(f"/v1/admin/jobs/{following}/cancel", {})
    assert (site.job(cancelled).status, versions_of(api, cancelled)) == ("cancelled", [])
