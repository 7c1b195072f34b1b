"""Hands a request's parts to a route's parameters, each through one pydantic validation.

FastAPI routes and documents the API. Its own binding inspects every field's type again on each
request, which costs a fifth of a recommendation. This does that once, and takes only what the
routes use: a call, the request, path parameters, headers, one query model and one JSON body.
"""

from collections.abc import Callable
from inspect import Parameter
from typing import Any, get_args, get_origin
from urllib.parse import parse_qsl

from fastapi import Request, params
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, TypeAdapter, ValidationError

from app.errors import InvalidError

ABSENT: Any = Parameter.empty


class Argument:
    """One parameter of a route: where its value comes from, and what it must be like."""

    def __init__(self, parameter: Parameter) -> None:
        self.name = parameter.name
        self._default = parameter.default
        self._adapter: TypeAdapter[Any] = TypeAdapter(parameter.annotation)
        self._find: Callable[[Request, Any], Any]
        name, hints = parameter.name, get_args(parameter.annotation)
        match next((hint for hint in hints if isinstance(hint, params.Param)), None):
            case params.Path():
                self.place: tuple[str, ...] = ("path", name)
                self._find = lambda request, _: request.scope["path_params"][name]
            case params.Header():
                self.place = ("header", header := name.replace("_", "-"))
                self._find = lambda request, _: request.headers.get(header, ABSENT)
            case params.Query():
                self.place, lists = ("query",), _list_fields(hints[0])
                self._find = lambda request, _: _query(request.scope["query_string"], lists)
            case _:
                self.place = ("body",)
                self._find = lambda _, body: body

    def value(self, request: Request, body: Any) -> Any:
        """Return the validated value."""
        if (given := self._find(request, body)) is ABSENT:
            if self._default is ABSENT:
                raise InvalidError(f"This route needs a {' '.join(self.place)}.")
            return self._default
        try:
            return self._adapter.validate_python(given)
        except ValidationError as error:
            faults = error.errors(include_url=False, include_context=False, include_input=False)
            located = [fault | {"loc": (*self.place, *fault["loc"])} for fault in faults]
            raise RequestValidationError(located) from None


def _list_fields(model: type[BaseModel]) -> set[str]:
    fields = model.model_fields.items()
    return {name for name, field in fields if get_origin(field.annotation) is list}


def _query(query_string: bytes, lists: set[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for name, value in parse_qsl(query_string.decode(errors="replace"), keep_blank_values=True):
        if name in lists:
            given.setdefault(name, []).append(value)
        elif given.setdefault(name, value) != value:
            raise InvalidError(f"The parameter {name[:100]!r} may be given only once.")
    return given
