"""What the model says about an item."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from app.api.access import Public
from app.api.routing import PathId, guarded_router
from app.serving import explaining, recommending
from app.serving.explaining import Explanation, ItemAspects
from app.serving.recommending import SimilarItems
from app.serving.requests import Id, ItemFilters, Parameters, Person

router = guarded_router("explanations")


class ForUser(Parameters):
    """Whom an explanation is for."""

    user_id: Id | None = Field(default=None, description="Needs the `read` scope.")


@router.get("/items/{item_id}/explanation")
async def explain_to_user(
    item_id: PathId, whom: Annotated[ForUser, Query()], call: Public
) -> Explanation:
    """A predicted rating, aspect by aspect, with reviewers' own words."""
    call.may_name(whom.user_id)
    person = Person(user_id=whom.user_id)
    return await explaining.explanation(call.service, call.view, item_id, person)


@router.post("/items/{item_id}/explanation")
async def explain_to_visitor(item_id: PathId, person: Person, call: Public) -> Explanation:
    """The same, for anyone described in the request."""
    call.may_name(person.user_id)
    return await explaining.explanation(call.service, call.view, item_id, person)


@router.get("/items/{item_id}/aspects")
async def item_aspects(item_id: PathId, call: Public) -> ItemAspects:
    """What reviewers praise and fault in this item."""
    return await explaining.item_aspects(call.service, call.view, item_id)


@router.get("/items/{item_id}/similar")
async def similar_items(
    item_id: PathId, filters: Annotated[ItemFilters, Query()], call: Public
) -> SimilarItems:
    """The items most like this one."""
    return await recommending.similar_items(call.service, call.view, item_id, filters)
