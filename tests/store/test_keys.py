import pytest

from app.admin_key import admin_key
from app.errors import InvalidError, NotFoundError
from app.store import keys, tables
from app.store.database import Database


def test_a_key_works_until_it_is_revoked_and_is_never_stored(connection):
    key, secret = keys.create_key(connection, "shop", "read")
    assert keys.scopes_by_digest(connection) == {keys.digest(secret): "read"}
    assert secret[-20:] not in repr(connection.execute(tables.keys.select()).all())
    keys.revoke_key(connection, key.id)
    assert keys.scopes_by_digest(connection) == {}
    with pytest.raises(NotFoundError):
        keys.revoke_key(connection, 10**30)


def test_each_scope_includes_the_ones_before_it_and_metrics_stands_apart():
    ladder = ["public", "read", "write", "admin"]
    for held in ladder:
        granted = [needed for needed in ladder if keys.allows(held, needed)]
        assert granted == ladder[: ladder.index(held) + 1]
        assert keys.allows(held, "metrics") == (held == "admin")
        assert not keys.allows("metrics", held)


@pytest.mark.parametrize("name", ["", "x" * 101, "a\0b", "a\nb", "\x1b[2J", "\ud800"])
def test_an_unprintable_name_is_refused(sqlite_database, name):
    with pytest.raises(InvalidError), sqlite_database.write() as connection:
        keys.create_key(connection, name, "public")


def test_embedded_mode_keeps_one_admin_key_that_only_its_owner_can_read(sqlite_database):
    made = admin_key(sqlite_database)
    assert made.file.read_text().strip() == made.secret
    assert {file.stat().st_mode & 0o777 for file in made.file.parent.iterdir()} == {0o600}
    assert admin_key(sqlite_database) == made


def test_a_revoked_generated_key_is_replaced(sqlite_database):
    first = admin_key(sqlite_database)
    with sqlite_database.write() as connection:
        keys.revoke_key(connection, 1)
    assert admin_key(sqlite_database).secret != first.secret


@pytest.mark.parametrize("settings", ["postgres"], indirect=True)
def test_production_makes_no_admin_key_of_its_own(database, settings):
    with pytest.raises(InvalidError, match="JMARS_ADMIN_KEY"):
        admin_key(database)
    assert admin_key(Database(settings.model_copy(update={"admin_key": "set"}))) == ("set", None)
    with database.write() as connection:
        keys.create_key(connection, "operator", "admin")
    assert admin_key(database) is None
