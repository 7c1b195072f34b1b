"""Uploaded files, kept in chunks until their import job ends, since hosts share no disk."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.errors import ConflictError, NotFoundError
from app.store import jobs, tables
from app.store.tables import upload_chunks, uploads

STORING_MINUTES = 15
"""A file is stored only once all of it has arrived, so one that takes longer was abandoned."""


class Upload(NamedTuple):
    """A file that waits to be imported. Its options may name a user, so they go when it does."""

    id: int
    name: str
    options: dict[str, Any]


def begin_upload(connection: sa.Connection, name: str, options: Mapping[str, Any]) -> int:
    """Add an upload that has no content yet, and return its id."""
    row = uploads.insert().values(name=name, options=dict(options))
    upload_id: int = connection.execute(row.returning(uploads.c.id)).scalar_one()
    return upload_id


def add_chunk(connection: sa.Connection, upload_id: int, part: int, data: bytes) -> None:
    """Store the next part of the file."""
    _require_kept(connection, upload_id)
    connection.execute(upload_chunks.insert().values(upload_id=upload_id, part=part, data=data))


def finish_upload(connection: sa.Connection, upload_id: int) -> int:
    """Queue the import of a file that is whole, and return the job's id."""
    _require_kept(connection, upload_id)
    job_id = jobs.enqueue(connection, "import", {})
    connection.execute(uploads.update().where(uploads.c.id == upload_id).values(job_id=job_id))
    return job_id


def _require_kept(connection: sa.Connection, upload_id: int) -> None:
    if not connection.scalar(sa.select(uploads.c.id).where(uploads.c.id == upload_id)):
        raise ConflictError(f"Storing the file took over {STORING_MINUTES} minutes: send it again.")


def delete_abandoned(connection: sa.Connection) -> None:
    """Delete the files that a process began to store, and never finished."""
    stale = uploads.c.created_at < tables.now() - timedelta(minutes=STORING_MINUTES)
    connection.execute(uploads.delete().where(uploads.c.job_id.is_(None), stale))


def upload_of(connection: sa.Connection, job_id: int) -> Upload:
    """Return the file that a job is to import."""
    query = sa.select(*uploads.c[Upload._fields]).where(uploads.c.job_id == job_id)
    if row := connection.execute(query).first():
        return Upload(*row)
    raise NotFoundError(f"Job {job_id} has no uploaded file.")


def read_chunks(connection: sa.Connection, upload_id: int) -> Iterator[bytes]:
    """Yield the file's parts in order, holding one at a time."""
    query = sa.select(upload_chunks.c.data).where(upload_chunks.c.upload_id == upload_id)
    return connection.scalars(query.order_by(upload_chunks.c.part).execution_options(yield_per=1))


def require_none_waiting(connection: sa.Connection) -> None:
    """Refuse to erase a user while a file that may name them waits to bring them back."""
    if job_id := connection.scalar(sa.select(sa.func.min(uploads.c.job_id))):
        raise ConflictError(
            f"Import job {job_id} holds a file that may name this user: "
            "try again once it has ended, or cancel it."
        )
    delete_abandoned(connection)
    if connection.scalar(sa.select(uploads.c.id).limit(1)):
        raise ConflictError(
            "A file that may name this user is being stored: try again once it is imported, "
            f"or in {STORING_MINUTES} minutes if its upload failed."
        )


def forget_quoted_cells(connection: sa.Connection) -> None:
    """Cut past imports' reports down to their counts: a cause may quote an erased user's cell."""
    job = tables.jobs.c
    imports = tables.jobs.update().where(job.kind == "import")
    removed = "The import failed. Its message was removed when a user was erased."
    connection.execute(imports.where(job.error != removed).values(error=removed))
    reports = sa.select(job.id, job.result).where(job.kind == "import", job.result.is_not(None))
    for job_id, report in connection.execute(reports).all():
        if report["files"]:
            counts = report | {"files": [], "skipped": []}
            connection.execute(imports.where(job.id == job_id).values(result=counts))
