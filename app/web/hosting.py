"""Serves the console at `/`, and its files under `/console`."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

FOLDER = Path(__file__).with_name("static")
POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser refuses to parse any string as markup or as script.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cache-Control": "no-cache",  # revalidated, so an upgrade never mixes old and new modules
    "Referrer-Policy": "no-referrer",
}


class ConsoleFiles(StaticFiles):
    """Static files, each sent with the policy."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(HEADERS)
        return response


def host_console(app: FastAPI) -> None:
    """Add the console's routes. They need no key, as the files hold no data."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain
    files = ConsoleFiles(directory=FOLDER)

    async def front_page(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    app.add_route("/", front_page, include_in_schema=False)
    app.mount("/console", files)
