"""The import job: from an uploaded file to stored reviews and items."""

from typing import Any

from app.ingest.uploading import import_upload
from worker.attempt import Attempt

READ = 0.3  # how far the whole job has got once the file is read


def run(attempt: Attempt) -> dict[str, Any]:
    """Import the job's file, and return the report. A second attempt stores only what is left."""

    def progress(stored: float) -> None:
        attempt.report("storing rows", READ + (1 - READ) * stored)

    attempt.report("reading the file", 0)
    return import_upload(attempt.database, attempt.job.id, progress).model_dump(mode="json")
