"""Health, for orchestrators, and metrics."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.responses import PlainTextResponse

from app.api.access import Metrics
from app.api.metrics import Backlog, exposition
from app.api.problems import PROBLEMS
from app.api.routing import guarded_router
from app.serving.service import Service

router = guarded_router("monitoring", prefix="")
probes = APIRouter(prefix="/health", tags=["monitoring"], responses=PROBLEMS)


@dataclass(slots=True)
class Health:
    """The process answers."""

    status: Literal["ok"] = "ok"


@dataclass(slots=True)
class Readiness:
    """Without its database a process stays ready, as it goes on recommending from memory."""

    status: Literal["ok"]
    model_version: int | None
    database: bool


@probes.get("/live", operation_id="live")
async def live() -> Health:
    """The process is running."""
    return Health()


@probes.get("/ready", operation_id="ready")
async def ready(request: Request) -> Readiness:
    """If there is a model, one is loaded and warm."""
    service: Service = request.state.service
    view = service.replica.view
    return Readiness("ok", view.version if view.active_version else None, service.replica.reachable)


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(call: Metrics) -> Response:
    """Prometheus metrics."""
    backlog = await call.service.try_read(Backlog.read)
    text = await asyncio.to_thread(exposition, call.view, backlog)  # never behind heavy requests
    return Response(text, media_type=CONTENT_TYPE_LATEST)
