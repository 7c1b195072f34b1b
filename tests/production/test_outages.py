"""Redis and Postgres go away and come back, and no process is restarted."""

import redis

from app.store.jobs import enqueue
from tests.processes import eventually
from tests.production.deployment import load, review_by

QUOTED = "/v1/items/film-001/explanation"


def test_without_redis_reads_and_writes_go_on_and_every_job_runs_later(site, api, redis_server):
    with load(api.recommend), redis_server.down():
        users = [api.review_as_newcomer() for _ in range(3)]
        job_id = api.train()
    job = site.finished(job_id)
    assert (job.status, job.attempts) == ("succeeded", 1)
    eventually(lambda: api.knows(*users))


def test_a_worker_that_loses_redis_during_a_job_takes_jobs_again(site, api, redis_server):
    for _ in range(3):  # one of Celery's timers may happen to notice the loss, and hide a hang
        eventually(lambda: not site.unfinished("fold_in"))
        with site.trap("folded") as sprung:
            api.review_as_newcomer()
            sprung()
            job = site.unfinished("fold_in")[0]
            redis_server.crash()
        assert site.finished(job.id).status == "succeeded"
        redis_server.start()
    user = api.review_as_newcomer()
    eventually(lambda: api.knows(user))


def test_a_job_whose_message_was_flushed_still_runs(site, api, redis_server):
    eventually(lambda: not site.unfinished("fold_in"))
    with site.database.write() as connection:
        job_id = enqueue(connection, "fold_in", {})
        connection.info["queued"].clear()  # its message is lost, as those in Redis are about to be
        with redis.Redis.from_url(redis_server.url) as server:
            server.flushall()
    assert site.finished(job_id).status == "succeeded"
    user = api.review_as_newcomer()
    eventually(lambda: api.knows(user))


def test_without_postgres_answers_come_from_memory_and_writes_get_503(site, api, apis, postgres):
    eventually(lambda: not site.unfinished("fold_in"))
    committed = api.review_as_newcomer()
    eventually(lambda: api.answer(f"/v1/reviews/{committed}")["folded_in"])
    before = api.recommend()
    with load(api.recommend) as answers, postgres.down():
        refusal = api.post("/v1/reviews", json={"reviews": [review_by("refused")]})
        assert (refusal.status_code, "Retry-After" in refusal.headers) == (503, True)
        assert api.answer(QUOTED)["quotes_available"] is False
        eventually(lambda: api.answer("/health/ready")["database"] is False)
        assert "jmars_database_up 0.0" in api.get("/metrics").text
        assert api.knows(committed)
    assert all(answer == before for answer in answers)

    user = api.ready().review_as_newcomer()
    eventually(lambda: all(each.knows(user) for each in apis))
    assert api.answer(QUOTED)["quotes_available"] is True
    assert api.get("/v1/reviews/refused").status_code == 404


def test_a_training_outlasts_a_crash_of_postgres(site, api, postgres):
    job_id = api.train(preset="paper")
    site.under_way(job_id)
    postgres.crash()
    postgres.start()
    assert site.finished(job_id).status == "succeeded"
