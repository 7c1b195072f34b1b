"""The procedures of docs/backup.md and docs/moving-to-postgres.md."""

import subprocess

import psycopg

from app.ingest.writing import post_reviews
from app.sample.catalogue import generate
from tests.processes import eventually
from tests.production.deployment import TESTS_HOST, Deployment
from tests.production.servers import program


def new_database(postgres, name):
    with psycopg.connect(postgres.url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    return f"{postgres.url.rpartition('/')[0]}/{name}"


def assert_goes_on(copy, user, expected):
    """A host with an empty disk answers as the original did, and learns from new reviews."""
    api = copy.serve("empty").ready()
    assert api.recommend(user) == expected
    newcomer = api.review_as_newcomer()
    eventually(lambda: api.knows(newcomer))


def test_a_dump_restores_a_site_that_answers_the_same(site, api, postgres, tmp_path):
    user = api.review_as_newcomer()
    eventually(lambda: api.answer(f"/v1/reviews/{user}")["folded_in"])
    dump, restored_url = tmp_path / "jmars.dump", new_database(postgres, "restored")
    subprocess.run([program("pg_dump"), "--format=custom", "-f", dump, postgres.url], check=True)
    options = ["--single-transaction", "--no-owner", "--dbname", restored_url]
    subprocess.run([program("pg_restore"), *options, dump], check=True)

    with Deployment(tmp_path, database_url=restored_url) as restored:
        assert_goes_on(restored, user, api.recommend(user))


def test_an_embedded_site_is_restored_from_its_backup_then_moved_to_postgres(postgres, tmp_path):
    with Deployment(tmp_path) as embedded:
        embedded.database.migrate()
        post_reviews(embedded.database, generate(400).reviews)
        api = embedded.serve(TESTS_HOST).ready()
        api.activate(embedded.finished(api.train()).result["version"])
        user = api.review_as_newcomer()
        eventually(lambda: api.answer(f"/v1/reviews/{user}")["folded_in"])
        expected = api.recommend(user)
        (tmp_path / "new").mkdir()
        assert embedded.start(TESTS_HOST, "backup", tmp_path / "new/jmars.sqlite").wait() == 0

    with Deployment(tmp_path, database_url=new_database(postgres, "moved")) as moved:
        assert moved.start("new", "migrate", "--from-embedded").wait() == 0
        assert_goes_on(moved, user, expected)
