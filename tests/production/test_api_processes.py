"""Several API processes on one database, under concurrent writers."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from app.ingest.records import Review
from app.store.keys import create_key, revoke_key
from app.store.writes import find_reviews, save_reviews
from tests.processes import eventually
from tests.production.deployment import load


def test_every_acknowledged_review_survives_a_kill_of_the_api(site, api):
    doomed = site.serve("doomed").ready()

    def write():
        with suppress(httpx.TransportError):
            return doomed.review_as_newcomer()

    with load(*[write] * 6, pause=0) as results:
        eventually(lambda: len(results) >= 60)
        doomed.process.kill()
        eventually(lambda: None in results)
    acknowledged = set(results) - {None}
    assert len(acknowledged) >= 60
    with site.database.read() as connection:
        assert set(find_reviews(connection, acknowledged)) == acknowledged
    eventually(lambda: api.knows(*acknowledged))


def test_neither_process_misses_a_change_when_a_writer_is_slow_to_commit(site, api, apis):
    """The slow writer draws its position first. The others would commit past it if they could."""
    slow_users = [f"slow-{number}" for number in range(3)]
    writers = [each.review_as_newcomer for each in apis] * 2
    with load(*writers, pause=0.1) as users, ThreadPoolExecutor(1) as pool:
        for user in slow_users:
            with site.database.write() as connection:
                save_reviews(connection, [Review("film-001", 2.0, user, review_id=user)], [])
                overtaking = pool.submit(api.review_as_newcomer)
                time.sleep(0.3)  # long enough for each process to look at the log twice
            users.append(overtaking.result())
    eventually(lambda: all(each.knows(*users, *slow_users) for each in apis))

    def agree():
        return all(apis[0].recommend(user) == apis[1].recommend(user) for user in slow_users)

    eventually(agree)


def test_a_new_key_and_its_revocation_reach_every_process(site, apis):
    def statuses():
        headers = {"Authorization": f"Bearer {secret}"}
        return {each.get("/v1/model", headers=headers).status_code for each in apis}

    with site.database.write() as connection:
        key, secret = create_key(connection, "shop", "read")
    eventually(lambda: statuses() == {200})
    with site.database.write() as connection:
        revoke_key(connection, key.id)
    eventually(lambda: statuses() == {401})
    assert not any(secret in log.read_text() for log in site.folder.glob("*.log"))
