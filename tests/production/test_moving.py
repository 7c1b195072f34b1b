"""The procedures of docs/backup.md and docs/moving-to-postgres.md."""

import subprocess

import psycopg

from tests.processes import eventually
from tests.production.deployment import Deployment
from tests.production.servers import program


def test_a_dump_restores_a_site_that_answers_the_same(site, api, postgres, tmp_path):
    user = api.review_as_newcomer()
    eventually(lambda: api.answer(f"/v1/reviews/{user}")["folded_in"])
    dump, restored_url = tmp_path / "jmars.dump", postgres.url.rpartition("/")[0] + "/restored"
    subprocess.run([program("pg_dump"), "--format=custom", "-f", dump, postgres.url], check=True)
    with psycopg.connect(postgres.url, autocommit=True) as server:
        server.execute("CREATE DATABASE restored")
    options = ["--single-transaction", "--no-owner", "--dbname", restored_url]
    subprocess.run([program("pg_restore"), *options, dump], check=True)

    with Deployment(tmp_path, database_url=restored_url) as restored:
        copy = restored.serve("restored").ready()
        assert copy.recommend(user) == api.recommend(user)
        newcomer = copy.review_as_newcomer()
        eventually(lambda: copy.knows(newcomer))
