"""One site for all these tests. Each leaves it running, and none depends on another's leavings."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from app.ingest.writing import post_reviews, put_items
from app.sample.catalogue import generate
from app.store.aspects import set_seeds
from app.store.jobs import list_jobs
from models_core.aspects.seeds import STARTER_SEEDS
from tests.production.deployment import COMPOSE, Deployment
from tests.production.servers import own_postgres, own_redis


def running(make_server):
    # Not under pytest's own folder, which only its owner may enter.
    with TemporaryDirectory(prefix="jmars-test-") as folder:
        server = make_server(Path(folder))
        server.start()
        yield server
        server.crash()


@pytest.fixture(scope="session")
def postgres():
    yield from running(own_postgres)


@pytest.fixture(scope="session")
def redis_server():
    yield from running(own_redis)


@pytest.fixture(scope="session")
def site(postgres, redis_server, tmp_path_factory):
    """Migrated and filled, with a Celery worker for each queue."""
    urls = {"database_url": postgres.url, "redis_url": redis_server.url}
    with Deployment(tmp_path_factory.mktemp("site"), job_lease_seconds=2, **urls) as site:
        assert site.start("migrate", *COMPOSE["migrate"]["command"]).wait() == 0
        site.start_worker("training")
        site.start_worker("fold-in")
        sample = generate(600)
        put_items(site.database, sample.items)
        post_reviews(site.database, sample.reviews)
        with site.database.write() as connection:
            set_seeds(connection, STARTER_SEEDS["films"])
        yield site


@pytest.fixture(scope="session")
def apis(site):
    """Two API processes, serving a model that `jmars train` had a Celery worker make."""
    both = [site.serve("first"), site.serve("second")]
    command = site.start("admin", "train")
    assert command.wait() == 0, command.log.read_text()
    for job in site.unfinished("fold_in"):  # its kernels compile here, not inside a test
        site.finished(job.id)
    with site.database.read() as connection:
        assert {job.error for job in list_jobs(connection, 10, kind="fold_in")} == {None}
    return [api.ready(version=1) for api in both]


@pytest.fixture
def api(site, apis):
    """The first of them. Afterwards, both have settled on the newest version."""
    yield apis[0]
    newest = apis[0].ready().answer("/v1/admin/models")["models"][0]["version"]
    apis[0].activate(newest)
    for each in apis:
        each.ready(newest)
