"""The fastest way that each database has to look up and to insert many rows."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import sqlalchemy as sa

from app.errors import UnavailableError

BULK_CACHE_KIB = 512 * 1024  # a ceiling; the indexes of four million reviews take about 300 MB

Value = TypeVar("Value", str, int)


def among(
    connection: sa.Connection, column: sa.ColumnElement[Value], values: Iterable[Value]
) -> sa.ColumnElement[bool]:
    """Return `column IN values` with one parameter, however many values there are."""
    if connection.dialect.name == "postgresql":
        return column == sa.any_(sa.literal(list(values), sa.ARRAY(column.type)))
    # SQLite builds an index of the values, which in order is a mere append.
    listed = sa.func.json_each(json.dumps(sorted(values))).table_valued("value")
    return column.in_(sa.select(listed.c.value))


def expect_bulk(connection: sa.Connection) -> None:
    """Let SQLite keep the indexes in memory, not write a page out again for every new row."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"PRAGMA cache_size=-{BULK_CACHE_KIB}")


def note_bulk(connection: sa.Connection) -> None:
    """Tell Postgres's planner of many new rows. Until autovacuum does, it would scan them all."""
    if connection.dialect.name == "postgresql":
        keys = "number, review_id, user_number, item_number, position"
        connection.exec_driver_sql(f"ANALYZE reviews ({keys}), users, items (number, item_id)")


def insert_columns(
    connection: sa.Connection, table: sa.Table, columns: Mapping[str, Sequence[object]]
) -> None:
    """Insert plain numbers and strings, past SQLAlchemy's conversions."""
    # sqlite3 is slow to bind None, and a column that is left out is null too.
    filled = {name: cells for name, cells in columns.items() if cells.count(None) < len(cells)}
    if not filled:
        return
    target = f"{table.name} ({', '.join(filled)})"
    rows = zip(*filled.values(), strict=True)
    if connection.dialect.name == "postgresql":
        _copy(connection, target, rows)
    else:
        places = ", ".join("?" * len(filled))
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({places})", list(rows))


def _copy(connection: sa.Connection, target: str, rows: Iterable[Sequence[object]]) -> None:
    import psycopg  # slow to import, and SQLite does without

    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    try:
        with driver.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    except psycopg.OperationalError as error:
        connection.invalidate()
        raise UnavailableError("The database is not available.") from error
