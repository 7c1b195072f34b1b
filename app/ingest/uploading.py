"""Files that arrive over HTTP: previewed at once, or stored for a worker to import."""

from functools import partial
from tempfile import TemporaryFile
from typing import BinaryIO

from app.errors import InvalidError
from app.ingest.checks import id_fault
from app.ingest.importing import Progress, store_intake
from app.ingest.intake import read_upload
from app.ingest.options import ImportOptions
from app.ingest.report import Report
from app.store import uploads
from app.store.database import Database

CHUNK_BYTES = 4 * 1024**2  # each is a transaction, short enough for other writers not to notice


def preview_upload(database: Database, name: str, file: BinaryIO, options: ImportOptions) -> Report:
    """Report what importing the file would do. Nothing is stored, not even the file."""
    _check_name(name)
    intake = read_upload(name, file, options, database.settings.max_import_bytes)
    return store_intake(database, intake, options.model_copy(update={"dry_run": True}))


def submit_upload(database: Database, name: str, file: BinaryIO, options: ImportOptions) -> int:
    """Store the file, queue its import, and return the job's id."""
    _check_name(name)
    with database.write() as connection:
        upload_id = uploads.begin_upload(connection, name, options.model_dump())
    for part, chunk in enumerate(iter(partial(file.read, CHUNK_BYTES), b"")):
        with database.write() as connection:
            uploads.add_chunk(connection, upload_id, part, chunk)
    with database.write() as connection:
        return uploads.finish_upload(connection, upload_id)


def import_upload(database: Database, job_id: int, progress: Progress) -> Report:
    """Import the file that was submitted with a job."""
    with TemporaryFile() as file:
        with database.read() as connection:
            upload = uploads.upload_of(connection, job_id)
            file.writelines(uploads.read_chunks(connection, upload.id))
        file.seek(0)
        options = ImportOptions(**upload.options)
        intake = read_upload(upload.name, file, options, database.settings.max_import_bytes)
    return store_intake(database, intake, options, progress)


def _check_name(name: str) -> None:
    if fault := id_fault("The file's name", name):
        raise InvalidError(f"{fault}.")
