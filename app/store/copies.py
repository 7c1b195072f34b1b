"""Whole copies of an embedded store: to a backup file, and into Postgres."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from app.errors import ConflictError, InvalidError, NotFoundError, UnavailableError
from app.store.bulk import note_bulk
from app.store.database import SQLITE_FILE, Database, open_database
from app.store.tables import metadata, model_chunks, upload_chunks

_ROWS_AT_ONCE = 5_000
_CHUNKS_AT_ONCE = 4


def back_up(database: Database, file: Path) -> None:
    """Write one moment of the store to a new file, which appears only once it is complete."""
    if not database.settings.embedded:
        raise InvalidError("This store is in Postgres: back it up with pg_dump.")
    if file.exists():
        raise ConflictError(f"{file} exists already.")
    if not file.parent.is_dir():
        raise NotFoundError(f"There is no folder {file.parent}.")
    with (
        TemporaryDirectory(dir=file.parent, prefix=f"{file.name}.") as folder,
        closing(database.engine.raw_connection()) as connection,
    ):
        partial = Path(folder, SQLITE_FILE)
        partial.touch(mode=0o600)
        try:
            connection.cursor().execute("VACUUM INTO ?", [str(partial)])
        except sqlite3.Error as error:
            raise UnavailableError(f"The backup failed: {error}.") from error
        partial.rename(file)


def copy_embedded_store(postgres: Database) -> dict[str, int]:
    """Fill an empty database from the store in the data folder, all or nothing.

    Rows keep their numbers, so stored models stay valid. Returns how many each table had.
    """
    settings = postgres.settings
    if settings.embedded:
        raise InvalidError("Set JMARS_DATABASE_URL to the Postgres database to copy into.")
    if not (settings.data_dir / SQLITE_FILE).exists():
        raise NotFoundError(f"There is no embedded store in {settings.data_dir}.")
    with (
        closing(open_database(settings.model_copy(update={"database_url": None}))) as embedded,
        embedded.read() as source,
        postgres.write() as target,
    ):
        if any(target.scalar(table.select().exists().select()) for table in metadata.sorted_tables):
            raise ConflictError("The Postgres database is not empty, so nothing was copied.")
        copied = {table.name: _copy_rows(table, source, target) for table in metadata.sorted_tables}
        _copy_counters(source, target)
        note_bulk(target)
    return copied


def _copy_rows(table: sa.Table, source: sa.Connection, target: sa.Connection) -> int:
    at_once = _CHUNKS_AT_ONCE if table in (model_chunks, upload_chunks) else _ROWS_AT_ONCE
    count = 0
    for rows in source.execute(table.select()).partitions(at_once):
        target.execute(table.insert(), [row._asdict() for row in rows])
        count += len(rows)
    return count


def _copy_counters(source: sa.Connection, target: sa.Connection) -> None:
    """Go on from the last number given, not the last kept: a model may know an erased user's."""
    for name, last in source.exec_driver_sql("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
        [column] = metadata.tables[name].primary_key
        sequence = sa.func.pg_get_serial_sequence(name, column.name)
        target.execute(sa.select(sa.func.setval(sequence, last)))
