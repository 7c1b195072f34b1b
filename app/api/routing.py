"""What every route under `/v1` shares."""

from collections.abc import Callable, Coroutine
from functools import cached_property
from inspect import signature
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Path, Request, Response
from fastapi.routing import APIRoute
from pydantic import BeforeValidator, TypeAdapter

from app.api.access import gate_of, scope_named
from app.api.binding import ABSENT, Argument
from app.api.bodies import limited_stream, parsed_json
from app.api.problems import PROBLEMS
from app.errors import InvalidError
from app.serving.limits import MAX_BODY_BYTES, MAX_WRITE_BYTES
from app.serving.requests import Id


def _decoded(segment: str) -> str:
    return unquote(segment, errors="strict")


PathId = Annotated[Id, BeforeValidator(_decoded), Path(description="Percent-encoded.")]
"""Routes match the path as it was sent (see `Envelope`), so that an id may hold a slash."""


class GuardedRoute(APIRoute):
    """Checks the key before and after reading the body. Every route must name a scope."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        parameters = dict(signature(self.endpoint).parameters)
        scopes = ((name, scope_named(each.annotation)) for name, each in parameters.items())
        [(self._call_name, self._needed)] = [(name, scope) for name, scope in scopes if scope]
        del parameters[self._call_name]
        self._request_names = [name for name, p in parameters.items() if p.annotation is Request]
        self._parameters = [each for each in parameters.values() if each.annotation is not Request]
        return self.answer

    @cached_property
    def _arguments(self) -> list[Argument]:
        return [Argument(parameter) for parameter in self._parameters]

    @cached_property
    def _places(self) -> set[str]:
        return {argument.place[0] for argument in self._arguments}

    @cached_property
    def _answers(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.response_model)

    async def answer(self, request: Request) -> Response:
        """Admit a request, bind its parts and call the route."""
        gate = gate_of(request)
        call, body = gate.admit(request, self._needed), ABSENT
        if request.scope["query_string"] and "query" not in self._places:
            names = ", ".join(request.query_params)[:200]
            raise InvalidError(f"This route takes no query parameter, but was given: {names}.")
        if "body" in self._places:
            most_bytes = MAX_WRITE_BYTES if self._needed == "write" else MAX_BODY_BYTES
            raw = b"".join([chunk async for chunk in limited_stream(request, most_bytes)])
            call = gate.readmit(request, self._needed)
            if raw:
                gate.charge(request, call, len(raw))
                body = parsed_json(request, raw)
        values = {argument.name: argument.value(request, body) for argument in self._arguments}
        values |= dict.fromkeys(self._request_names, request)
        return self._respond(await self.endpoint(**values, **{self._call_name: call}))

    def _respond(self, answer: object) -> Response:
        if isinstance(answer, Response):
            return answer
        status = self.status_code or 200
        if isinstance(self.response_class, type):
            return self.response_class(answer, status)
        if answer is None:
            return Response(status_code=status)
        return Response(self._answers.dump_json(answer), status, media_type="application/json")


def guarded_router(tag: str, prefix: str = "/v1") -> APIRouter:
    """Return a router whose routes need a key and answer errors with problem documents."""
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        route_class=GuardedRoute,
        responses=PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
    )
