"""What callers say in requests that use the model."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from app.ingest.limits import MAX_CATEGORIES, MAX_ID_LENGTH, MAX_TEXT_LENGTH
from app.serving import limits
from models_core.aspects.seeds import MOST_ASPECTS

WITHOUT_NUL = r"^[^\x00]*$"

Id = Annotated[str, Field(min_length=1, max_length=MAX_ID_LENGTH, pattern=WITHOUT_NUL)]
Ids = Annotated[list[Id], Field(max_length=limits.MAX_PAIRS)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Words = Annotated[str, Field(max_length=limits.MAX_QUERY_LENGTH, pattern=WITHOUT_NUL)]
Limit = Annotated[int, Field(ge=1, le=limits.MAX_PAGE, description="How many to a page.")]


class Parameters(BaseModel):
    """Unknown names are refused."""

    model_config = ConfigDict(extra="forbid")


class Body(Parameters):
    """In JSON, `null` means absent."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = cls.model_fields
        return {name: x for name, x in given.items() if x is not None or name not in known}


class Paging(Parameters):
    """Which page of a list."""

    limit: Limit = 50
    cursor: str | None = Field(default=None, description="The `next_cursor` of the page before.")


class ItemFilters(Paging):
    """Which items a list may hold. Filters apply before the list is cut to a page."""

    limit: Limit = 10
    category: list[Id] = Field(
        default_factory=list, max_length=MAX_CATEGORIES, description="Items in any of these."
    )
    exclude: Ids = Field(default_factory=list, description="Items to leave out.")

    @property
    def heavy_page(self) -> bool:
        """Whether so long a page would hold up other requests."""
        return self.limit > limits.LIGHT_PAGE


class RecommendationFilters(ItemFilters):
    """The same, for recommendations."""

    include_seen: bool = Field(
        default=False, description="Keep the items that the user has reviewed."
    )
    include: Literal["explanation"] | None = Field(default=None, description="Explain each item.")


class VisitorReview(Parameters):
    """What a visitor thinks of an item. If the item is unknown, the text still counts."""

    item_id: Id
    rating: Number
    text: Text | None = None


class Visitor(Body):
    """Anyone, described by any mix of these. Nothing of it is stored."""

    reviews: list[VisitorReview] = Field(default_factory=list, max_length=limits.MAX_BATCH)
    aspect_weights: dict[Id, Annotated[Number, Field(ge=0, le=1e6)]] = Field(
        default_factory=dict,
        max_length=2 * MOST_ASPECTS,
        description="How much each aspect matters, by name or id. Only the ratios count.",
    )
    query: Words = Field(default="", description="What they look for, in their own words.")

    @property
    def described(self) -> bool:
        """Whether anything is said about them."""
        return bool(self.reviews or any(self.aspect_weights.values()) or self.query.strip())

    @property
    def heavy(self) -> bool:
        """Whether folding them in would hold up other requests."""
        text_length = sum(len(review.text or "") for review in self.reviews)
        return len(self.reviews) > limits.LIGHT_REVIEWS or text_length > limits.LIGHT_TEXT_LENGTH


class Person(Visitor):
    """A visitor, a stored user, or a user with more said about them for this request."""

    user_id: Id | None = Field(default=None, description="Needs the `read` scope.")
