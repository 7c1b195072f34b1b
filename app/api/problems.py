"""Every error leaves as an RFC 9457 problem document that names its cause."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from app.errors import InvalidError, JmarsError

MEDIA_TYPE = "application/problem+json"
LISTED_FAULTS = 10
_LONGEST_FIELD = 200
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "2"},
}


class UnauthorizedError(JmarsError):
    """The request has no key that works."""

    status = 401
    problem = "unauthorized"


class ForbiddenError(JmarsError):
    """The key's scope is too narrow."""

    status = 403
    problem = "forbidden"


class RateLimitedError(JmarsError):
    """One address asks too often with a public key."""

    status = 429
    problem = "rate-limited"


class Fault(BaseModel):
    """What is wrong with one field, such as `body.pairs.0.item_id`."""

    field: str
    detail: str


class Problem(BaseModel):
    """`type` is for programs, and `detail` for people."""

    type: str
    title: str
    status: int
    detail: str
    errors: list[Fault] | None = None


_CONTENT = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request is refused.", "content": _CONTENT, "model": Problem},
    "503": {"description": "Try again after `Retry-After`.", "content": _CONTENT},
}


def problem(
    status: int,
    kind: str,
    detail: str,
    faults: list[Fault] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """Return a problem document."""
    title = HTTPStatus(status).phrase
    document = Problem(type=kind, title=title, status=status, detail=detail, errors=faults)
    all_headers = {**_HEADERS.get(status, {}), **(headers or {})}
    return Response(document.model_dump_json(exclude_none=True), status, all_headers, MEDIA_TYPE)


def refusal(error: JmarsError | RequestValidationError) -> Response:
    """Return the problem document for an error that was foreseen."""
    if isinstance(error, JmarsError):
        return problem(error.status, error.problem, str(error))
    faults = [_fault(each) for each in error.errors()[:LISTED_FAULTS]]
    detail = "; ".join(f"{fault.field}: {fault.detail}" for fault in faults)
    return problem(InvalidError.status, InvalidError.problem, f"{detail}.", faults)


def answer_with_problems(app: FastAPI) -> None:
    """Replace the framework's own error bodies, which would also echo the input."""

    @app.exception_handler(JmarsError)
    @app.exception_handler(RequestValidationError)
    async def refused(_: Request, error: JmarsError | RequestValidationError) -> Response:
        return refusal(error)

    @app.exception_handler(Exception)
    async def unexpected(_: Request, error: Exception) -> Response:
        raise error  # `Envelope` answers, with the request's id

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        status = HTTPStatus(error.status_code)
        kind = status.phrase.lower().replace(" ", "-")
        return problem(status, kind, f"{status.description}. See /docs.", headers=error.headers)


def _fault(error: Mapping[str, Any]) -> Fault:
    field = ".".join(map(str, error["loc"]))[:_LONGEST_FIELD]
    unknown = error["type"] == "extra_forbidden"
    return Fault(field=field, detail="Unknown parameter" if unknown else error["msg"])
