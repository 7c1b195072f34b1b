"""Takes a request straight to its route, past layers of the framework that it never uses."""

from collections import defaultdict
from collections.abc import Iterable

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from app.api.problems import refusal
from app.api.routing import GuardedRoute
from app.errors import JmarsError


class Shortcut:
    """Pure ASGI middleware. FastAPI takes the rest, and says why no route fits."""

    def __init__(self, app: ASGIApp, routes: Iterable[BaseRoute]) -> None:
        self.app = app
        self._by_method: defaultdict[str, list[GuardedRoute]] = defaultdict(list)
        for route in routes:
            if isinstance(route, GuardedRoute):
                for method in route.methods or ():
                    self._by_method[method].append(route)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for route in self._by_method.get(scope.get("method", ""), ()):
            if found := route.path_regex.match(scope["path"]):
                scope["route"], scope["path_params"] = route, found.groupdict()
                try:
                    response = await route.answer(Request(scope, receive))
                except (JmarsError, RequestValidationError) as error:
                    response = refusal(error)
                await response(scope, receive, send)
                return
        await self.app(scope, receive, send)
