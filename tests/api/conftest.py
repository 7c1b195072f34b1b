"""One store is trained once. A test that writes takes a copy, on SQLite and on Postgres."""

import shutil
from contextlib import closing

import pytest

from app.ingest.writing import post_reviews, put_items
from app.sample.catalogue import generate
from app.settings import Settings
from app.store.copies import copy_embedded_store
from app.store.database import Database
from tests.api.site import serving


@pytest.fixture(scope="session")
def sample():
    return generate(reviews=1600)


@pytest.fixture(scope="session")
def trained(sample, tmp_path_factory):
    """The settings of a store with two versions, of which the second is active."""
    settings = Settings(data_dir=tmp_path_factory.mktemp("trained"), public_rate=0)
    with serving(settings) as site:
        put_items(site.database, sample.items)
        post_reviews(site.database, sample.reviews)
        site.put("admin/aspects", starter_set="films")
        for seed in (1, 2):
            site.post("admin/trainings", seed=seed)
            site.work()
        assert site.get("model")["model_version"] == 2, site.get("admin/jobs")
    return settings


def copy_of(trained, settings):
    shutil.copytree(trained.data_dir, settings.data_dir)
    if not settings.embedded:
        with closing(Database(settings)) as postgres:
            postgres.migrate()
            copy_embedded_store(postgres)
    return settings.model_copy(update={"public_rate": 0})


@pytest.fixture(scope="session")
def shared(trained, tmp_path_factory):
    """For tests that change no review, item or model, and that no SQL can decide."""
    with serving(
        copy_of(trained, Settings(data_dir=tmp_path_factory.mktemp("s") / "data"))
    ) as site:
        yield site


@pytest.fixture
def site(trained, settings):
    with serving(copy_of(trained, settings)) as site:
        yield site


@pytest.fixture
def embedded(trained, tmp_path):
    """A copy on SQLite alone, for behaviour that cannot differ between the two."""
    with serving(copy_of(trained, Settings(data_dir=tmp_path / "data"))) as site:
        yield site


@pytest.fixture
def empty(database):
    with serving(database.settings) as site:
        yield site
