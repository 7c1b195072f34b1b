"""Real stores for the tests: each takes a SQLite file or a Postgres database of its own."""

import os
import uuid
from contextlib import closing

import psycopg
import pytest
import redis
import sqlalchemy as sa
from hypothesis import settings as hypothesis_settings

from app.settings import Settings
from app.store.database import Database
from tests.processes import run_jmars

POSTGRES = os.environ.get("TEST_POSTGRES_URL", "postgresql://postgres@127.0.0.1:5432/postgres")
REDIS = os.environ.get("TEST_REDIS_URL", "redis://127.0.0.1:6379/0")

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# The developer's own store must never be reached from a test.
for name in [name for name in os.environ if name.startswith("JMARS_")]:
    del os.environ[name]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep a folder's tests in one process, where they share their models and servers."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def postgres_server():
    try:
        server = psycopg.connect(POSTGRES, autocommit=True, connect_timeout=2)
    except psycopg.OperationalError:
        pytest.skip("no PostgreSQL answers at TEST_POSTGRES_URL (127.0.0.1:5432 by default)")
    with server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    name = f"jmars_test_{uuid.uuid4().hex}"
    postgres_server.execute(f"CREATE DATABASE {name}")
    yield sa.make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    postgres_server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def redis_settings():
    """The `redis_url` and `redis_prefix` of keys that nobody else uses."""
    prefix = f"jmars-test-{uuid.uuid4().hex}:"
    with redis.Redis.from_url(REDIS, socket_connect_timeout=2) as server:
        try:
            server.ping()
        except redis.RedisError:
            pytest.skip("no Redis answers at TEST_REDIS_URL (127.0.0.1:6379 by default)")
        yield {"redis_url": REDIS, "redis_prefix": prefix}
        for key in server.scan_iter(f"{prefix}*"):
            server.delete(key)


@pytest.fixture(params=["sqlite", "postgres"])
def settings(request, tmp_path):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    return Settings(data_dir=tmp_path / "data", database_url=url)


@pytest.fixture
def database(settings):
    """An empty, migrated store: the test runs once on SQLite and once on Postgres."""
    with closing(Database(settings)) as database:
        database.migrate()
        yield database


@pytest.fixture
def sqlite_database(tmp_path):
    """For behaviour that cannot differ between the two."""
    with closing(Database(Settings(data_dir=tmp_path / "data"))) as database:
        database.migrate()
        yield database


@pytest.fixture
def jmars(tmp_path):
    """Run the real command on the store of `sqlite_database`, or on one named by settings."""

    def command(*arguments, **settings):
        return run_jmars(*arguments, **{"data_dir": tmp_path / "data"} | settings)

    return command
