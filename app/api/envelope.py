"""What happens around every request: its id, its log line, its metrics, and the last resort."""

import logging
import random
import re
import time

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.metrics import observe
from app.api.problems import problem
from app.logs import log_context

SLOW_SECONDS = 1
_CLIENT_LEFT = 499  # as nginx logs it
_SAFE_ID = re.compile(rb"[\w.:-]{1,100}")

log = logging.getLogger("app.api")


class Envelope:
    """Pure ASGI middleware. It logs a route's template and never a path, which may name a user."""

    def __init__(self, app: ASGIApp, *, access_log: bool) -> None:
        self.app = app
        self.access_log = access_log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        if scope["path"].startswith("/v1/"):
            scope["path"] = scope["raw_path"].decode(errors="replace")
        started, request_id, status = time.perf_counter(), _request_id(scope), 0
        headers = [(b"x-request-id", request_id), (b"x-content-type-options", b"nosniff")]

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *headers]
            await send(message)

        with log_context(request_id=request_id.decode()):
            try:
                await self.app(scope, receive, send_marked)
            except ClientDisconnect:
                status = _CLIENT_LEFT
            except Exception:
                log.exception("Unexpected error.")
                if not status:
                    detail = f"Unexpected error: see request {request_id.decode()} in the log."
                    await problem(500, "internal", detail)(scope, receive, send_marked)
            self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        method = template = ""  # for what no route takes, or a client could add labels at will
        if scope["method"] in getattr(scope.get("route"), "methods", ()):
            method, template = scope["method"], scope["route"].path
        observe(method, template, status, seconds)
        refused = status >= 400 and not template.startswith("/health/")
        if self.access_log or refused or seconds > SLOW_SECONDS:
            facts = {"method": method, "route": template, "status": status}
            log.info("Request.", extra=facts | {"ms": round(1000 * seconds, 1)})


def _request_id(scope: Scope) -> bytes:
    """Keep the id that a proxy or a client gave the request, if it is a plain one."""
    for name, value in scope["headers"]:
        if name == b"x-request-id" and _SAFE_ID.fullmatch(value):
            return bytes(value)
    return b"%016x" % random.getrandbits(64)
