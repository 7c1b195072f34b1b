"""The model that serves, and the versions that could."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from fastapi import Path, Query
from sqlalchemy import Connection

from app.api.access import Admin, Public
from app.api.routing import guarded_router
from app.bundles import activate_verified
from app.ingest import limits as stored_limits
from app.serving import limits
from app.serving.cursors import cut_page, last_number
from app.serving.requests import Paging
from app.store import models, site
from app.store.keys import Scope
from models_core.reviews import Scale

router = guarded_router("models")


@dataclass(slots=True)
class RatingScale:
    """The lowest and the highest rating that the site allows."""

    min: float
    max: float


@dataclass(slots=True)
class Limits:
    """What one request may hold. Lengths count code points."""

    public_requests_per_second: float
    import_bytes: int
    body_bytes: int = limits.MAX_BODY_BYTES
    write_body_bytes: int = limits.MAX_WRITE_BYTES
    batch: int = limits.MAX_BATCH
    pairs: int = limits.MAX_PAIRS
    page: int = limits.MAX_PAGE
    explained_page: int = limits.MAX_EXPLAINED_PAGE
    id_length: int = stored_limits.MAX_ID_LENGTH
    title_length: int = stored_limits.MAX_TITLE_LENGTH
    text_length: int = stored_limits.MAX_TEXT_LENGTH
    query_length: int = limits.MAX_QUERY_LENGTH


@dataclass(slots=True)
class ServingModel:
    """`model_version` is null before the first model, and `scale` before the first review."""

    model_version: int | None
    trained_at: datetime | None
    scale: RatingScale | None
    limits: Limits
    key_scope: Scope


@dataclass(slots=True)
class ModelVersion:
    """`figures` are measured on validation. An `objection` kept it from activating by itself."""

    version: int
    active: bool
    pinned: bool
    reviews: int
    size_bytes: int
    settings: dict[str, Any]
    figures: dict[str, float]
    objection: str | None
    job_id: int
    created_at: datetime
    activated_at: datetime | None


@dataclass(slots=True)
class ModelVersions:
    """Versions, the newest first."""

    models: list[ModelVersion]
    next_cursor: str | None


@router.get("/model")
async def serving_model(call: Public) -> ServingModel:
    """The version that serves, the rating scale, the limits, and the scope of this key."""
    view, settings = call.view, call.service.database.settings
    return ServingModel(
        model_version=view.loaded_version,
        trained_at=view.loaded.stored.created_at if view.loaded else None,
        scale=shown_scale(view.scale),
        limits=Limits(settings.public_rate, settings.max_import_bytes),
        key_scope=call.scope,
    )


@router.get("/admin/models")
async def list_models(paging: Annotated[Paging, Query()], call: Admin) -> ModelVersions:
    """The stored versions, with their figures."""
    last = last_number("models", paging.cursor)
    rest = [m for m in await call.service.read(_versions) if last is None or m.version < last]
    return ModelVersions(*cut_page("models", rest, paging.limit, lambda model: model.version))


@router.post("/admin/models/{version}/activate")
async def activate_model(
    version: Annotated[int, Path(ge=1, lt=2**31)], call: Admin
) -> ModelVersion:
    """Roll back or forward. Going back pins the version: no new one replaces it by itself."""
    await call.service.apply(activate_verified, version)
    await call.service.serve_active_model()
    return next(model for model in await call.service.read(_versions) if model.version == version)


@router.delete("/admin/pin", status_code=204)
async def lift_pin(call: Admin) -> None:
    """Let the next model that passes the gate activate by itself."""
    await call.service.write(models.unpin)


def shown_scale(scale: Scale | None) -> RatingScale | None:
    """Return a scale as answers give it."""
    return RatingScale(*scale) if scale else None


def _versions(connection: Connection) -> list[ModelVersion]:
    active, pinned = site.active_version(connection), models.is_pinned(connection)
    return [
        ModelVersion(
            version=model.version,
            active=model.version == active,
            pinned=model.version == active and pinned,
            reviews=model.reviews,
            size_bytes=model.size,
            settings=model.settings,
            figures=model.figures,
            objection=model.objection,
            job_id=model.job_id,
            created_at=model.created_at,
            activated_at=model.activated_at,
        )
        for model in models.list_models(connection)
    ]
