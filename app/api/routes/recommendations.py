"""Recommendations."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from app.api.access import Public, Read
from app.api.routing import PathId, guarded_router
from app.serving.recommending import Recommendations, recommendations
from app.serving.requests import Ids, Person, RecommendationFilters

router = guarded_router("recommendations")


class RecommendationRequest(RecommendationFilters, Person):
    """Whom to recommend to, and from which items."""

    candidates: Ids | None = Field(default=None, description="Rank only these.")


@router.get("/users/{user_id}/recommendations")
async def recommend_to_user(
    user_id: PathId, filters: Annotated[RecommendationFilters, Query()], call: Read
) -> Recommendations:
    """The best items for a user, with reasons. An unknown user gets the average user's."""
    return await recommendations(call.service, call.view, filters, user_id)


@router.post("/recommendations")
async def recommend_to_visitor(request: RecommendationRequest, call: Public) -> Recommendations:
    """The best items for anyone described in the request, without those they have reviewed."""
    call.may_name(request.user_id)
    return await recommendations(
        call.service, call.view, request, request.user_id, request, request.candidates
    )
