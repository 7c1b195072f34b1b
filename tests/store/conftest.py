import pytest

from app.ingest.records import Review
from app.store import models
from app.store.changes import last_position
from app.store.writes import save_reviews


@pytest.fixture
def connection(database):
    """One write transaction, on each kind of database."""
    with database.write() as connection:
        yield connection


@pytest.fixture
def add_model(connection):
    """Store a version as a training would, with a few bytes for a bundle."""

    def add(objection=None, settings=None):
        version = models.begin_model(
            connection,
            job_id=0,
            settings=settings or {},
            figures={},
            objection=objection,
            reviews=0,
            trained_through=last_position(connection),
        )
        models.add_chunk(connection, version, 0, b"bundle")
        models.finish_model(connection, version, digest=f"{version:064}", size=6)
        return version

    return add


@pytest.fixture
def add_reviews(connection):
    def add(count):
        batch = last_position(connection)
        new = [Review("film", 4.0, f"user-{n}", review_id=f"{batch}-{n}") for n in range(count)]
        save_reviews(connection, new, [])

    return add
