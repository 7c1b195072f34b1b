"""The store as a whole: what it holds, its rating scale, and its contradictory reviews."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query
from pydantic import Field

from app.api.access import Admin
from app.api.routes.models import RatingScale, shown_scale
from app.api.routing import guarded_router
from app.errors import InvalidError
from app.ingest.writing import keep_scale
from app.serving.requests import Body, Number, Paging
from app.serving.stored_reviews import Anomalies, anomalies
from app.store import vitals
from models_core.reviews import Scale

router = guarded_router("store", "/v1/admin")

ScaleEnd = Annotated[Number, Field(ge=-1e6, le=1e6)]


class WiderScale(Body):
    """A scale that covers the present one."""

    min: ScaleEnd
    max: ScaleEnd


@dataclass(slots=True)
class Store:
    """What the store holds, and how far the model is behind it."""

    reviews: int
    users: int
    items: int
    scale: RatingScale | None
    fold_in_lag_seconds: float
    model_version: int | None


@router.get("/store")
async def describe_store(call: Admin) -> Store:
    """How many reviews, users and items there are."""
    totals, lag = (
        await call.service.read(vitals.totals),
        await call.service.read(vitals.fold_in_lag),
    )
    return Store(*totals, shown_scale(call.view.scale), lag, call.view.loaded_version)


@router.put("/scale")
async def widen_scale(wanted: WiderScale, call: Admin) -> RatingScale:
    """Set the rating scale, or widen it. The model predicts on it from the next training."""
    if wanted.min >= wanted.max:
        raise InvalidError("`min` must be below `max`.")
    if (held := call.view.scale) and (wanted.min > held.low or wanted.max < held.high):
        raise InvalidError(f"The scale is {held.low:g} to {held.high:g}, and can only be widened.")
    await call.service.write(keep_scale, Scale(wanted.min, wanted.max))
    return RatingScale(wanted.min, wanted.max)


@router.get("/anomalies")
async def list_anomalies(paging: Annotated[Paging, Query()], call: Admin) -> Anomalies:
    """Reviews whose text contradicts their stars, the worst first."""
    return await call.service.read(anomalies, call.view, paging)
