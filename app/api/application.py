"""Puts the routes, the guards and the live model together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from app.api.access import Gate
from app.api.envelope import Envelope
from app.api.problems import answer_with_problems
from app.api.routes import (
    admin,
    aspects,
    evaluations,
    explanations,
    imports,
    items,
    jobs,
    models,
    monitoring,
    predictions,
    recommendations,
    reviews,
    users,
)
from app.api.shortcut import Shortcut
from app.serving.service import Service
from app.settings import Settings
from app.store.database import open_database
from app.web.hosting import host_console

# Routes are tried in order, so the busiest come first.
ROUTERS = (
    recommendations.router,
    predictions.router,
    explanations.router,
    items.router,
    aspects.router,
    users.router,
    reviews.router,
    models.router,
    jobs.router,
    imports.router,
    evaluations.router,
    admin.router,
    monitoring.router,
    monitoring.probes,
)
FIRST_LOAD_SECONDS = 180  # a machine's first load compiles kernels
DESCRIPTION = """Recommendations that learn from review text and say why.

Send a key as `Authorization: Bearer KEY`. Each scope includes the one before it: `public`, `read`,
`write`, `admin`. Errors are RFC 9457 problem documents."""


def create_app(settings: Settings, *, load_first: bool = False) -> FastAPI:
    """Return the ASGI application. `load_first` has early requests wait for the model, not fail."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        with closing(open_database(settings)) as database:
            service = Service(database)
            with service.running():
                if load_first:
                    await service.serve_active_model(FIRST_LOAD_SECONDS)
                yield {"service": service, "gate": Gate(service)}

    app = FastAPIOffline(  # so that /docs, where keys get typed, runs no script from a CDN
        title="jmars",
        version=version("jmars"),
        description=DESCRIPTION,
        lifespan=lifespan,
        routes=[route for router in ROUTERS for route in router.routes],
        redoc_url=None,
        static_url="/docs/assets",
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # a span holds users' ids
        separate_input_output_schemas=False,
    )
    host_console(app)
    answer_with_problems(app)
    stack: ASGIApp = Shortcut(app.build_middleware_stack(), app.routes)
    stack = Envelope(stack, access_log=settings.access_log)
    if origins := settings.cors_origins.replace(",", " ").split():
        stack = CORSMiddleware(
            stack,
            allow_origins=[origin.rstrip("/") for origin in origins],
            allow_methods=["*"],
            allow_headers=["Authorization", "Idempotency-Key", "X-Request-Id"],
            expose_headers=["Retry-After", "X-Request-Id"],
        )
    app.middleware_stack = stack  # `add_middleware` would put them inside the framework's layers
    return app
