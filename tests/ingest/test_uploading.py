import gzip
from datetime import timedelta
from io import BytesIO

import pytest
import sqlalchemy as sa

from app.errors import ConflictError
from app.ingest import uploading
from app.ingest.options import ImportOptions
from app.ingest.records import Review
from app.ingest.uploading import preview_upload, submit_upload
from app.ingest.writing import post_reviews
from app.store import erasure, jobs, tables, uploads
from tests.ingest.files import contents
from worker.running import run_job

FILE = gzip.compress(b"Book Id,Rating\n007,4\n008,lots\n")
OPTIONS = ImportOptions(user_id="reader-1")


def finished(database, job_id):
    """Return the job, once it has run and left nothing of its file."""
    run_job(database, job_id)
    with database.read() as connection:
        for table in (tables.uploads, tables.upload_chunks):
            assert connection.scalar(sa.select(sa.func.count()).select_from(table)) == 0
        return jobs.get_job(connection, job_id)


def test_the_job_does_what_the_preview_showed(database, monkeypatch):
    monkeypatch.setattr(uploading, "CHUNK_BYTES", 16)
    preview = preview_upload(database, "books.csv.gz", BytesIO(FILE), OPTIONS)
    assert preview.files[0].columns == {"item_id": "Book Id", "rating": "Rating"}
    assert [each.line for each in preview.files[0].rejections] == [3]
    assert contents(database) == ([], [], None)

    job = finished(database, submit_upload(database, "books.csv.gz", BytesIO(FILE), OPTIONS))
    assert job.result == preview.model_dump(mode="json") | {"dry_run": False}
    assert [review[:3] for review in contents(database)[0]] == [("007", 4, "reader-1")]
    assert "reader-1" not in repr(job)


def test_an_unreadable_upload_fails_its_job_with_the_cause(sqlite_database):
    job_id = submit_upload(sqlite_database, "cut.gz", BytesIO(FILE[:-9]), OPTIONS)
    job = finished(sqlite_database, job_id)
    assert job.status == "failed"
    assert job.error == "Cannot read cut.gz: it is a damaged or incomplete gzip file."


def test_erasure_waits_for_a_file_that_may_name_the_user(sqlite_database):
    job_id = submit_upload(sqlite_database, "books.csv.gz", BytesIO(FILE), OPTIONS)
    with sqlite_database.write() as connection:
        with pytest.raises(ConflictError, match=f"Import job {job_id}"):
            uploads.require_none_waiting(connection)
        jobs.cancel_job(connection, job_id)
        uploads.require_none_waiting(connection)
    assert finished(sqlite_database, job_id).status == "cancelled"
    assert contents(sqlite_database) == ([], [], None)


def test_after_an_erasure_no_past_import_quotes_a_cell(database):
    files = [b"item,rating\na,4\nb,reader-2\n", b"reader-2,said\nthis,that\n"]
    ids = [submit_upload(database, "x.csv", BytesIO(file), ImportOptions()) for file in files]
    for job_id in ids:
        run_job(database, job_id)
    assert all("reader-2" in repr(finished(database, job_id)) for job_id in ids)
    with database.write() as connection:
        uploads.forget_quoted_cells(connection)
    stored, failed = (finished(database, job_id) for job_id in ids)
    assert "reader-2" not in repr([stored, failed])
    assert (stored.result["rejected"], stored.error, failed.status) == (1, None, "failed")


def test_erasure_waits_for_a_file_being_stored_and_deletes_an_abandoned_one(database):
    post_reviews(database, [Review("a", 4, "reader-1")])
    with database.write() as connection:
        upload_id = uploads.begin_upload(connection, "books.csv", OPTIONS.model_dump())
        uploads.add_chunk(connection, upload_id, 0, b"reader-1")
    with pytest.raises(ConflictError, match="being stored"):
        erasure.erase_user(database, "reader-1")

    long_ago = tables.now() - timedelta(minutes=uploads.STORING_MINUTES + 1)
    with database.write() as connection:
        connection.execute(tables.uploads.update().values(created_at=long_ago))
    erasure.erase_user(database, "reader-1")
    with database.write() as connection:
        assert list(uploads.read_chunks(connection, upload_id)) == []
        with pytest.raises(ConflictError, match="send it again"):
            uploads.finish_upload(connection, upload_id)
