"""Keys and scopes. A route names the scope that it needs by the type of its `call`."""

import time
from dataclasses import dataclass
from typing import Annotated, cast, get_args

from fastapi import Request, Security, params
from fastapi.security import HTTPBearer

from app.api.problems import ForbiddenError, RateLimitedError, UnauthorizedError
from app.api.rate import BYTES_PER_REQUEST, RateLimit
from app.serving.service import Service
from app.serving.view import View
from app.store.keys import Scope, allows, digest


@dataclass(slots=True)
class Call:
    """An admitted request: its key's scope, and the view of the store that answers it."""

    scope: Scope
    view: View
    service: Service

    def require(self, needed: Scope, purpose: str = "This route") -> None:
        """Refuse a key whose scope is too narrow."""
        if not allows(self.scope, needed):
            raise ForbiddenError(
                f"{purpose} needs the `{needed}` scope; the key has `{self.scope}`."
            )

    def may_name(self, user_id: str | None) -> None:
        """Refuse a public key that names a user, whether or not there is such a user."""
        if user_id is not None:
            self.require("read", "Naming a `user_id`")


class Gate:
    """Admits requests. Secrets are compared only as digests, so timing tells nothing of them."""

    def __init__(self, service: Service) -> None:
        settings = service.database.settings
        self._service = service
        self._admin_digest = settings.admin_key and digest(settings.admin_key)
        self._rate = RateLimit(settings.public_rate)

    def admit(self, request: Request, needed: Scope) -> Call:
        """Return the call, or raise the reason to refuse it."""
        call = self._identify(request)
        if call.scope == "public" and not self._rate.admits(_address(request), time.monotonic()):
            rate = self._rate.per_second
            raise RateLimitedError(f"A public key allows an address {rate:g} requests a second.")
        call.require(needed)
        return call

    def readmit(self, request: Request, needed: Scope) -> Call:
        """Check the key and take the view again, since a body may take any time to arrive."""
        call = self._identify(request)
        call.require(needed)
        return call

    def _identify(self, request: Request) -> Call:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret:
            raise UnauthorizedError("Send a key in the header `Authorization: Bearer KEY`.")
        view, given = self._service.replica.view, digest(secret.strip())
        scope = "admin" if given == self._admin_digest else view.scopes.get(given)
        if scope is None:
            raise UnauthorizedError("The key is unknown, or has been revoked.")
        return Call(scope, view, self._service)

    def charge(self, request: Request, call: Call, body_bytes: int) -> None:
        """Count a large body against a public key's rate."""
        if call.scope == "public":
            self._rate.charge(_address(request), time.monotonic(), body_bytes // BYTES_PER_REQUEST)


def gate_of(request: Request) -> Gate:
    """Return the gate of the application that took the request."""
    return cast(Gate, request.scope["state"]["gate"])


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


# `GuardedRoute` supplies the call. The annotation puts the key and its scope into OpenAPI.
_KEY = HTTPBearer(scheme_name="key", description="A key from `jmars keys create`.")
Public = Annotated[Call, Security(_KEY, scopes=["public"])]
Read = Annotated[Call, Security(_KEY, scopes=["read"])]
Write = Annotated[Call, Security(_KEY, scopes=["write"])]
Admin = Annotated[Call, Security(_KEY, scopes=["admin"])]
Metrics = Annotated[Call, Security(_KEY, scopes=["metrics"])]


def scope_named(annotation: object) -> Scope | None:
    """Return the scope that a parameter's type asks for, if it is one of these."""
    match get_args(annotation):
        case [_, params.Security(scopes=[scope])]:
            return cast(Scope, scope)
    return None
