"""Uploading files of reviews or items."""

from tempfile import TemporaryFile
from typing import Annotated, BinaryIO

from fastapi import Query, Request, Response
from pydantic import Field

from app.api.access import Admin, gate_of
from app.api.bodies import UnsupportedMediaError, limited_stream
from app.api.routes.jobs import Accepted
from app.api.routing import guarded_router
from app.ingest.options import ImportOptions
from app.ingest.report import Report
from app.serving.requests import Id
from app.store.database import Database

router = guarded_router("jobs", "/v1/admin")

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Upload(ImportOptions):
    """How to read the file."""

    name: Id = Field("upload", description="The file's name, for the report.")


@router.post(
    "/imports",
    status_code=202,
    response_model=Accepted,
    responses={200: {"model": Report, "description": "What a dry run found."}},
    openapi_extra={"requestBody": {"required": True, "content": _FILE}},
)
async def import_file(
    upload: Annotated[Upload, Query()], request: Request, call: Admin
) -> Accepted | Response:
    """Import the file that is the body. A dry run answers at once with the report."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise UnsupportedMediaError("Send the file itself as the body: curl --data-binary @FILE.")
    database = call.service.database
    with TemporaryFile() as file:
        async for chunk in limited_stream(request, database.settings.max_import_bytes):
            file.write(chunk)
        gate_of(request).readmit(request, "admin")
        file.seek(0)
        return await call.service.take_file(lambda: _take(database, upload, file))


def _take(database: Database, upload: Upload, file: BinaryIO) -> Accepted | Response:
    from app.ingest.uploading import preview_upload, submit_upload  # slow to import, rarely needed

    options = ImportOptions(**upload.model_dump(exclude={"name"}))
    if options.dry_run:
        report = preview_upload(database, upload.name, file, options)
        return Response(report.model_dump_json(), media_type="application/json")
    return Accepted(submit_upload(database, upload.name, file, options))
