"""The fastest way that each database has to look up and to insert many rows."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import psycopg
import sqlalchemy as sa

from app.errors import UnavailableError

Value = TypeVar("Value", str, int)


def among(
    connection: sa.Connection, column: sa.ColumnElement[Value], values: Iterable[Value]
) -> sa.ColumnElement[bool]:
    """Return `column IN values` with one parameter, however many values there are."""
    if connection.dialect.name == "postgresql":
        return column == sa.any_(sa.literal(list(values), sa.ARRAY(column.type)))
    listed = sa.func.json_each(json.dumps(list(values))).table_valued("value")
    return column.in_(sa.select(listed.c.value))


def insert_rows(
    connection: sa.Connection, columns: Sequence[sa.Column[Any]], rows: list[tuple[object, ...]]
) -> None:
    """Insert rows of plain numbers and strings, past SQLAlchemy's conversions."""
    if not rows:
        return
    target = f"{columns[0].table.name} ({', '.join(column.name for column in columns)})"
    driver = connection.connection.driver_connection
    if not isinstance(driver, psycopg.Connection):
        places = ", ".join("?" * len(columns))
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({places})", rows)
        return
    try:
        with driver.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    except psycopg.OperationalError as error:
        connection.invalidate()
        raise UnavailableError("The database is not available.") from error
