"""Ranked lists, a page at a time: for a person, and like an item."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from typing_extensions import TypedDict

from app.errors import InvalidError
from app.serving import limits
from app.serving.catalogue import strike
from app.serving.cursors import ranked_page
from app.serving.explaining import Explanation, explanations
from app.serving.people import Source, Taste, taste_of
from app.serving.reasons import Reason, worded
from app.serving.requests import ItemFilters, RecommendationFilters, Visitor
from app.serving.service import Service
from app.serving.view import View
from models_core import recommendation as core
from models_core.arrays import BoolArray

_ITEM = attrgetter("item")


class RankedItem(TypedDict):
    """`score` orders the list, and has no unit. `predicted_rating` is on the site's scale."""

    item_id: str
    title: str | None
    score: float
    predicted_rating: float
    reasons: list[Reason]
    explanation: Explanation | None


@dataclass(slots=True)
class Recommendations:
    """The list is personal if its `source` is `user` or `visitor`."""

    items: list[RankedItem]
    source: Source
    next_cursor: str | None
    model_version: int


@dataclass(slots=True)
class SimilarItems:
    """An item's neighbours, with the rating that the average user would give each."""

    items: list[RankedItem]
    next_cursor: str | None
    model_version: int


async def recommendations(
    service: Service,
    view: View,
    filters: RecommendationFilters,
    user_id: str | None,
    visitor: Visitor | None = None,
    candidates: Sequence[str] | None = None,
) -> Recommendations:
    """Return a page of the best items for someone."""
    model = view.model
    if filters.include and filters.limit > limits.MAX_EXPLAINED_PAGE:
        raise InvalidError(f"With explanations, `limit` is at most {limits.MAX_EXPLAINED_PAGE}.")

    def rank() -> tuple[Taste, list[core.Recommendation], str | None]:
        taste = taste_of(view, user_id, visitor)
        allowed = view.catalogue.select(filters.category, filters.exclude, candidates)
        if not filters.include_seen:
            _strike_seen(view, allowed, taste, visitor)
        ranking = partial(core.recommend, model, taste.user)
        return taste, *ranked_page(f"for {user_id or ''}", ranking, allowed, filters, _ITEM)

    heavy = filters.heavy_page or (visitor is not None and visitor.heavy)
    taste, page, cursor = await service.compute(rank, heavy=heavy)
    items = _shown(view, page)
    if filters.include:
        explained = await explanations(service, view, taste, [each.item for each in page])
        for item, explanation in zip(items, explained, strict=True):
            item["explanation"] = explanation
    return Recommendations(items, taste.source, cursor, view.version)


async def similar_items(
    service: Service, view: View, item_id: str, filters: ItemFilters
) -> SimilarItems:
    """Return a page of the items most like one."""
    model, item = view.model, view.catalogue.require(item_id)

    def rank() -> SimilarItems:
        allowed = view.catalogue.select(filters.category, [item_id, *filters.exclude])
        ranking = partial(core.similar_items, model, item)
        page, cursor = ranked_page(f"like {item_id}", ranking, allowed, filters, _ITEM)
        return SimilarItems(_shown(view, page), cursor, view.version)

    return await service.compute(rank, heavy=filters.heavy_page)


def _strike_seen(view: View, allowed: BoolArray, taste: Taste, visitor: Visitor | None) -> None:
    strike(allowed, taste.user.history.items)
    if len(view.live.unfolded):
        strike(allowed, view.live.just_reviewed(taste.number))
    if visitor:
        allowed[view.catalogue.numbers_of(review.item_id for review in visitor.reviews)] = False


def _shown(view: View, page: Sequence[core.Recommendation]) -> list[RankedItem]:
    entries = view.catalogue.entries
    return [
        {
            "item_id": entries[item].item_id,
            "title": entries[item].title,
            "score": score,
            "predicted_rating": rating,
            "reasons": [worded(view, each) for each in reasons],
            "explanation": None,
        }
        for item, score, rating, reasons in page
    ]
