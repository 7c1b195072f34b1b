"""Transactions that mean the same on SQLite and on Postgres."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.resources import files

import sqlalchemy as sa

from app.broker import Broker
from app.errors import InvalidError, UnavailableError
from app.settings import Settings
from app.store.tables import SCHEMA_REVISION

WRITE_WAIT_SECONDS = 30
SQLITE_FILE = "jmars.sqlite"

# The idle timeout takes the lock from a writer whose host has frozen or been cut off.
_TAKE_WRITE_LOCK = f"""
    SELECT set_config('lock_timeout', '{WRITE_WAIT_SECONDS}s', true),
           set_config('idle_in_transaction_session_timeout', '{WRITE_WAIT_SECONDS}s', true),
           pg_advisory_xact_lock({int.from_bytes(b"jmars")})
"""
_NO_PRIVILEGE, _READ_ONLY_SERVER = "42501", "25006"
_POSTGRES_DEFAULTS = {
    "application_name": "jmars",
    "client_encoding": "utf8",
    "connect_timeout": "3",
    # Without these, a server that vanishes from the network blocks its clients for many minutes.
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "15000",
}


class Database:
    """Many readers, each of one snapshot, and one writer at a time.

    SQLite allows only one writer, and on Postgres an advisory lock does the same. So a writer can
    trust what it has read, none deadlocks, and the change log commits in the order of its
    positions, which a sequence alone does not promise. Keep writes short.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = _sqlite(settings) if settings.embedded else _postgres(settings)
        self._writer = threading.Lock()

    @cached_property
    def broker(self) -> Broker | None:
        """Where workers hear of new jobs. Without one they watch the table."""
        return Broker(self.settings) if self.settings.redis_url else None

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """Open a transaction that sees the store as of one moment."""
        with self._connect() as connection:
            if self.settings.embedded:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """Open a transaction that commits when the block ends, then announce its jobs."""
        with self._turn_to_write(), self._connect() as connection:
            begin = "BEGIN IMMEDIATE" if self.settings.embedded else _TAKE_WRITE_LOCK
            connection.exec_driver_sql(begin)
            queued = connection.info["queued"] = {}
            yield connection
            connection.commit()
        if queued and self.broker:
            self.broker.announce(queued)

    def revision(self) -> str | None:
        """Return the migration that the schema is at."""
        with self.read() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                return None
            query = sa.text("SELECT version_num FROM alembic_version")
            revision: str | None = connection.scalar(query)
            return revision

    def migrate(self) -> None:
        """Bring the schema up to date, all or nothing."""
        from alembic import command, config, util  # slow to import, and rarely needed

        with self.write() as connection:
            if not self.settings.embedded:
                _require_utf8(connection)
            alembic = config.Config(attributes={"connection": connection})
            alembic.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
            try:
                command.upgrade(alembic, "head")
            except util.CommandError as error:
                raise InvalidError(f"A newer jmars has written this store: {error}.") from error

    def close(self) -> None:
        """Close every connection."""
        if self.broker:
            self.broker.close()
        self.engine.dispose()

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """Queue this process's writers here, where they hold no connection that readers need."""
        if not self._writer.acquire(timeout=WRITE_WAIT_SECONDS):
            raise UnavailableError("The database is busy.")
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def _connect(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except sa.exc.TimeoutError as error:
            raise UnavailableError("The database is busy.") from error
        except sa.exc.DBAPIError as error:
            if not _is_outage(error):
                raise
            unavailable = UnavailableError("The database is not available.")
            unavailable.add_note(f"Cause: {error.orig}".splitlines()[0])
            raise unavailable from error


def open_database(settings: Settings) -> Database:
    """Connect to a store whose schema is up to date. An embedded one upgrades itself."""
    database = Database(settings)
    if database.revision() != SCHEMA_REVISION:
        if not settings.embedded:
            raise InvalidError("The database's schema is not this version's: run `jmars migrate`.")
        database.migrate()
    return database


def _require_utf8(connection: sa.Connection) -> None:
    if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise InvalidError(
            f"The database's encoding is {encoding}, which cannot hold every review: "
            "make one with `createdb --encoding=UTF8 --template=template0`."
        )


def _is_outage(error: sa.exc.DBAPIError) -> bool:
    """Tell what an operator must mend from a fault in a query."""
    return (
        error.statement is None  # on connecting
        or error.connection_invalidated
        or type(error) in (sa.exc.OperationalError, sa.exc.DatabaseError)
        or getattr(error.orig, "sqlstate", None) in (_NO_PRIVILEGE, _READ_ONLY_SERVER)
    )


def _sqlite(settings: Settings) -> sa.Engine:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = settings.data_dir / SQLITE_FILE
    file.touch(mode=0o600)
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(file)),
        connect_args={"timeout": WRITE_WAIT_SECONDS, "isolation_level": None},
        max_overflow=-1,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON;"
            "PRAGMA secure_delete=ON; PRAGMA journal_size_limit=67108864"
        )

    return engine


def _postgres(settings: Settings) -> sa.Engine:
    try:
        url = sa.make_url(settings.database_url or "")
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InvalidError(
            "JMARS_DATABASE_URL must look like postgresql://user:password@host/name."
        )
    return sa.create_engine(
        url.set(drivername="postgresql+psycopg", query=_POSTGRES_DEFAULTS | dict(url.query)),
        pool_pre_ping=True,
        hide_parameters=True,
    )
