"""Reviews."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Header, Query
from pydantic import Field

from app.api.access import Read, Write
from app.api.routing import PathId, guarded_router
from app.errors import NotFoundError
from app.ingest.limits import MAX_ID_LENGTH
from app.ingest.records import Review, Status
from app.ingest.writing import post_reviews
from app.serving.limits import MAX_BATCH
from app.serving.requests import Body, Number
from app.serving.stored_reviews import ReviewFilters, StoredReview, StoredReviews, stored_reviews
from app.store import erasure

router = guarded_router("reviews")

IdempotencyKey = Annotated[
    str | None,
    Header(
        min_length=1,
        max_length=MAX_ID_LENGTH,
        description="Repeat it with a retry, and reviews without an id are not stored twice.",
    ),
]


class NewReview(Body):
    """A review, on the site's own scale."""

    item_id: str
    rating: Number
    user_id: str | None = Field(default=None, description="Without one, the review is anonymous.")
    text: str | None = Field(
        default=None, description='An edit keeps it, unless given. `""` clears it.'
    )
    title: str | None = Field(default=None, description="Kept or cleared as `text` is.")
    created_at: datetime | None = Field(
        default=None, description="Now, unless given. UTC, unless zoned."
    )
    review_id: str | None = Field(default=None, description="Repeating one edits that review.")
    aspect_ratings: dict[str, Number] | None = Field(
        default=None, description="Marks, by aspect name."
    )


class NewReviews(Body):
    """Reviews to store."""

    reviews: Annotated[list[NewReview], Field(max_length=MAX_BATCH)]


@dataclass(slots=True)
class ReviewOutcome:
    """What became of one review. `error` says why it was rejected."""

    status: Status
    review_id: str | None
    error: str | None


@dataclass(slots=True)
class ReviewOutcomes:
    """An outcome for each review, in order."""

    reviews: list[ReviewOutcome]


@router.post("/reviews")
async def write_reviews(
    new: NewReviews, call: Write, idempotency_key: IdempotencyKey = None
) -> ReviewOutcomes:
    """Store or edit reviews. The answer comes once they are committed; fold-in follows."""
    reviews = [Review(**vars(review)) for review in new.reviews]
    outcomes = await call.service.apply(post_reviews, reviews, idempotency_key)
    return ReviewOutcomes(
        [
            ReviewOutcome(status, review.review_id if cause else review_id, cause)
            for review, (status, review_id, cause) in zip(reviews, outcomes, strict=True)
        ]
    )


@router.get("/reviews")
async def list_reviews(filters: Annotated[ReviewFilters, Query()], call: Read) -> StoredReviews:
    """List reviews, the last to arrive first."""
    return await call.service.read(stored_reviews, call.view, filters)


@router.get("/reviews/{review_id}")
async def get_review(review_id: PathId, call: Read) -> StoredReview:
    """One review, and whether it is folded in."""
    found = await call.service.read(stored_reviews, call.view, ReviewFilters(review_id=review_id))
    if not found.reviews:
        raise NotFoundError("There is no review with this id.")
    return found.reviews[0]


@router.delete("/reviews/{review_id}", status_code=204)
async def delete_review(review_id: PathId, call: Write) -> None:
    """Delete a review. It is quoted no more from that moment."""
    await call.service.write(erasure.delete_review, review_id)
