"""Users."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query
from pydantic import Field

from app.api.access import Read, Write
from app.api.routing import PathId, guarded_router
from app.serving.cursors import cut_page, last_number
from app.serving.profiles import Profile, profile
from app.serving.requests import Paging, Words
from app.store import browsing, erasure

router = guarded_router("users")


class UserFilters(Paging):
    """Which users to list."""

    query: Words = Field(default="", description="A part of the id.")


@dataclass(slots=True)
class User:
    """A user, and how many reviews they have written."""

    user_id: str
    reviews: int


@dataclass(slots=True)
class Users:
    """Users, in the order of their arrival."""

    users: list[User]
    next_cursor: str | None


@router.get("/users")
async def list_users(filters: Annotated[UserFilters, Query()], call: Read) -> Users:
    """List users, or find them by a part of their id."""
    rows = await call.service.read(
        browsing.list_users,
        filters.limit + 1,
        after=last_number("users", filters.cursor),
        containing=filters.query,
    )
    page, cursor = cut_page("users", rows, filters.limit, lambda row: row.number)
    return Users([User(row.user_id, row.reviews) for row in page], cursor)


@router.get("/users/{user_id}/profile")
async def user_profile(user_id: PathId, call: Read) -> Profile:
    """What the user cares about, and how harshly they rate."""
    return await call.service.read(profile, call.view, user_id)


@router.delete("/users/{user_id}", status_code=204)
async def erase_user(user_id: PathId, call: Write) -> None:
    """Erase a user's id, reviews and profile, for good."""
    await call.service.apply(erasure.erase_user, user_id)
