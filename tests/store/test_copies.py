from contextlib import closing

import pytest

from app.errors import ConflictError, InvalidError, NotFoundError
from app.ingest.records import Review
from app.settings import Settings
from app.store import jobs, keys, tables
from app.store.copies import back_up, copy_embedded_store
from app.store.database import Database, open_database
from app.store.writes import BULK, save_reviews


def contents(database):
    with database.read() as connection:
        return {
            table.name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for table in tables.metadata.sorted_tables
        }


@pytest.fixture
def embedded(sqlite_database):
    with sqlite_database.write() as connection:
        review = Review("007", 4.5, "東京", "it's 12\" \\N", "", tables.now(), "r", {"plot": 3.0})
        save_reviews(connection, [review], [])
        keys.create_key(connection, "shop", "public")
        jobs.enqueue(connection, "train", {"seeds": [["a", "A", ["b"]]]})
    return sqlite_database


@pytest.fixture
def postgres(postgres_url, tmp_path):
    settings = Settings(data_dir=tmp_path / "data", database_url=postgres_url)
    with closing(Database(settings)) as database:
        database.migrate()
        yield database


def test_a_backup_holds_what_was_committed_and_replaces_nothing(embedded, tmp_path):
    committed = contents(embedded)
    with embedded.write() as unfinished:
        keys.create_key(unfinished, "too late", "read")
        back_up(embedded, tmp_path / "jmars.sqlite")
    with pytest.raises(ConflictError, match="exists"):
        back_up(embedded, tmp_path / "jmars.sqlite")
    with closing(open_database(Settings(data_dir=tmp_path))) as restored:
        assert contents(restored) == committed


def test_postgres_gets_every_row_once(embedded, postgres):
    assert copy_embedded_store(postgres)["reviews"] == 1
    with pytest.raises(ConflictError, match="not empty"):
        copy_embedded_store(postgres)
    assert contents(postgres) == contents(embedded)


def test_an_erased_users_number_stays_unused_after_the_move(embedded, postgres):
    add = tables.users.insert().values(user_id="new").returning(tables.users.c.number)
    with embedded.write() as connection:
        erased = connection.scalar(add)
        connection.execute(tables.users.delete().where(tables.users.c.number == erased))
    copy_embedded_store(postgres)
    with postgres.write() as connection:
        assert connection.scalar(add) > erased


def test_a_copy_with_a_missing_end_is_refused(postgres, tmp_path):
    with pytest.raises(NotFoundError, match="no embedded store"):
        copy_embedded_store(postgres)
    with pytest.raises(InvalidError, match="pg_dump"):
        back_up(postgres, tmp_path / "backup")
    with pytest.raises(InvalidError, match="JMARS_DATABASE_URL"):
        copy_embedded_store(Database(Settings(data_dir=tmp_path)))


@pytest.mark.parametrize("copied", [False, True], ids=["written", "copied"])
def test_postgres_plans_for_many_new_reviews_at_once(sqlite_database, postgres, copied):
    reviews = [Review(f"item {n}", 4, None, "", "", review_id=str(n)) for n in range(BULK + 1)]
    with (sqlite_database if copied else postgres).write() as connection:
        save_reviews(connection, reviews, [])
    if copied:
        copy_embedded_store(postgres)
    with postgres.read() as connection:
        expected = "SELECT reltuples FROM pg_class WHERE relname = 'reviews'"
        assert connection.exec_driver_sql(expected).scalar() == len(reviews)
