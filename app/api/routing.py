"""What every route under `/v1` shares."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Path, Request, Response
from fastapi.routing import APIRoute
from pydantic import BeforeValidator

from app.api.access import Gate, Needs
from app.api.bodies import JsonRequest, limited_stream
from app.api.problems import PROBLEMS
from app.errors import InvalidError
from app.serving.limits import MAX_BODY_BYTES, MAX_WRITE_BYTES
from app.serving.requests import Id


def _decoded(segment: str) -> str:
    return unquote(segment, errors="strict")


PathId = Annotated[Id, BeforeValidator(_decoded), Path(description="Percent-encoded.")]
"""Routes match the path as it was sent (see `Envelope`), so that an id may hold a slash."""


class GuardedRoute(APIRoute):
    """Checks the key before reading any of the body. A route that names no scope cannot exist."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        calls = (dependency.call for dependency in self.dependant.dependencies)
        [needed] = [call.scope for call in calls if isinstance(call, Needs)]
        most_bytes = MAX_WRITE_BYTES if needed == "write" else MAX_BODY_BYTES

        async def guarded(request: Request) -> Response:
            gate: Gate = request.scope["state"]["gate"]
            call = request.scope["call"] = gate.admit(request, needed)
            if request.scope["query_string"] and not self.dependant.query_params:
                names = ", ".join(request.query_params)[:200]
                raise InvalidError(f"This route takes no query parameter, but was given: {names}.")
            if self.body_field:
                body = b"".join([chunk async for chunk in limited_stream(request, most_bytes)])
                gate.charge(request, call, len(body))
                request = JsonRequest(request, body)
            return await handle(request)

        return guarded


def guarded_router(tag: str, prefix: str = "/v1") -> APIRouter:
    """Return a router whose routes need a key and answer errors with problem documents."""
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        route_class=GuardedRoute,
        responses=PROBLEMS,
        strict_content_type=False,  # keys are not cookies, so no other site can send one
        generate_unique_id_function=lambda route: route.name,
    )
