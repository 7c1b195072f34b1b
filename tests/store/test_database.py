import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.errors import InvalidError, UnavailableError
from app.settings import Settings
from app.store import tables
from app.store.changes import Change, last_position, log_changes
from app.store.database import Database, open_database


def test_migrations_build_the_tables_as_defined(database):
    with database.read() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, tables.metadata) == []
    assert database.revision() == tables.SCHEMA_REVISION


def test_a_deleted_users_number_is_never_given_again(database):
    add = tables.users.insert().returning(tables.users.c.number)
    with database.write() as connection:
        erased = connection.scalar(add.values(user_id="a"))
        connection.execute(tables.users.delete())
    with database.write() as connection:
        assert connection.scalar(add.values(user_id="b")) > erased


def test_a_failed_write_leaves_nothing(database):
    def fail():
        with database.write() as connection:
            log_changes(connection, [Change("keys")])
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    with database.read() as connection:
        assert last_position(connection) == 0


def test_a_reader_keeps_its_snapshot_while_others_write(database):
    with database.read() as reader:
        assert last_position(reader) == 0
        with database.write() as writer:
            log_changes(writer, [Change("keys")])
        assert last_position(reader) == 0


def test_a_later_change_cannot_commit_before_an_earlier_one(database):
    def overtake():
        with database.write() as connection:
            log_changes(connection, [Change("scale")])

    second = threading.Thread(target=overtake)
    with database.write() as first:
        log_changes(first, [Change("keys")])
        second.start()
        second.join(0.3)
        with database.read() as reader:
            assert last_position(reader) == 0
    second.join()
    with database.read() as reader:
        kinds = reader.scalars(sa.select(tables.changes.c.kind).order_by("position")).all()
    assert kinds == ["keys", "scale"]


def test_times_come_back_in_utc(database):
    tokyo = datetime(2024, 1, 1, 9, tzinfo=timezone(timedelta(hours=9)))
    with database.write() as connection:
        connection.execute(tables.changes.insert().values(kind="keys", created_at=tokyo))
        stored = connection.scalar(sa.select(tables.changes.c.created_at))
    assert (stored, stored.tzinfo) == (datetime(2024, 1, 1, 0, tzinfo=UTC), UTC)


def test_postgres_is_never_migrated_unasked(postgres_url):
    with pytest.raises(InvalidError, match="jmars migrate"):
        open_database(Settings(database_url=postgres_url))


def test_a_store_from_a_newer_version_is_refused(sqlite_database):
    with sqlite_database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InvalidError, match="newer jmars"):
        open_database(sqlite_database.settings)


@pytest.mark.parametrize("url", ["mysql://me:hunter2@db/x", "hunter2", "postgresql://a:hunter2/x"])
def test_a_wrong_database_url_is_refused_without_showing_it(url):
    with pytest.raises(InvalidError, match="JMARS_DATABASE_URL") as refusal:
        Database(Settings(database_url=url))
    assert "hunter2" not in str(refusal.value)


def test_a_file_that_is_no_database_is_named_as_the_cause(tmp_path):
    (tmp_path / "jmars.sqlite").write_text("rating,text\n" * 100)
    with pytest.raises(UnavailableError, match="not a database"):
        open_database(Settings(data_dir=tmp_path))


@pytest.mark.parametrize("settings", ["postgres"], indirect=True)
def test_a_frozen_writer_loses_the_lock_and_its_write(database, settings):
    def freeze():
        with database.write() as frozen:
            log_changes(frozen, [Change("keys")])
            timeout = "idle_in_transaction_session_timeout"
            assert frozen.exec_driver_sql(f"SHOW {timeout}").scalar() == "30s"
            frozen.exec_driver_sql(f"SET LOCAL {timeout} = '50ms'")
            with closing(Database(settings)) as other, other.write() as connection:
                log_changes(connection, [Change("scale")])

    with pytest.raises(UnavailableError):
        freeze()
    with database.read() as reader:
        assert reader.scalars(sa.select(tables.changes.c.kind)).all() == ["scale"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"options": "-c default_transaction_read_only=on"}, "read-only"),
        ({"options": "-c role=pg_monitor"}, "permission denied"),
        ({"sslmod": "require"}, "sslmod"),
    ],
)
def test_a_server_that_cannot_be_used_says_why(postgres_url, query, cause):
    with psycopg.connect(postgres_url) as owner:
        owner.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # the default since version 15
    url = sa.make_url(postgres_url).update_query_dict(query).render_as_string(hide_password=False)
    with (
        closing(Database(Settings(database_url=url))) as database,
        pytest.raises(UnavailableError, match=cause),
    ):
        database.migrate()


def test_a_database_that_cannot_hold_every_script_is_refused(postgres_server, postgres_url):
    name = sa.make_url(postgres_url).database
    postgres_server.execute(f"DROP DATABASE {name}")
    postgres_server.execute(f"CREATE DATABASE {name} ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    with pytest.raises(InvalidError, match="LATIN1"):
        Database(Settings(database_url=postgres_url)).migrate()
