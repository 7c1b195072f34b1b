"""An item aspect by aspect: as its reviewers see it, and as one person would."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.serving.people import Source, Taste, taste_of
from app.serving.quoting import Quote, Texts, quoted_texts, quotes
from app.serving.requests import Person
from app.serving.service import Service
from app.serving.view import View
from models_core import explanation as core


@dataclass(slots=True)
class ItemAspect:
    """How reviewers rate one aspect. With few mentions, it is near the overall rating."""

    id: str
    name: str
    rating: float
    mentions: int
    quotes: list[Quote]


@dataclass(slots=True)
class ItemAspects:
    """Every aspect of an item, and the words that are used of this item above others."""

    item_id: str
    title: str | None
    aspects: list[ItemAspect]
    keywords: list[str]
    quotes_available: bool
    model_version: int


@dataclass(slots=True)
class ExplainedAspect:
    """`weight` and `rating` are personal. `item_rating` is the same for everyone."""

    id: str
    name: str
    weight: float
    rating: float
    item_rating: float
    mentions: int
    quotes: list[Quote]


@dataclass(slots=True)
class Explanation:
    """The weights sum to 1, and the weighted mean of the ratings is `predicted_rating`."""

    item_id: str
    title: str | None
    predicted_rating: float
    aspects: list[ExplainedAspect]
    summary: str
    source: Source
    quotes_available: bool
    model_version: int


async def item_aspects(service: Service, view: View, item_id: str) -> ItemAspects:
    """Return what reviewers praise and fault in an item."""
    model, item = view.model, view.catalogue.require(item_id)
    found = core.item_aspects(model, item)
    texts = await quoted_texts(service, found)
    return ItemAspects(
        item_id=item_id,
        title=view.catalogue.entries[item].title,
        aspects=[
            ItemAspect(aspect.id, aspect.name, each.rating, each.mentions, quotes(each, texts))
            for aspect, each in zip(model.aspects, found, strict=True)
        ],
        keywords=core.keywords(model, item),
        quotes_available=texts is not None,
        model_version=view.version,
    )


async def explanation(service: Service, view: View, item_id: str, person: Person) -> Explanation:
    """Return why someone would give an item its predicted rating."""
    taste = await service.compute(
        lambda: taste_of(view, person.user_id, person), heavy=person.heavy
    )
    [explained] = await explanations(service, view, taste, [view.catalogue.require(item_id)])
    return explained


async def explanations(
    service: Service, view: View, taste: Taste, items: Sequence[int]
) -> list[Explanation]:
    """Explain several items, with one query for all their quotes."""
    model, heavy = view.model, len(items) > 1
    found = await service.compute(
        lambda: {item: core.explain(model, taste.user, item) for item in items}, heavy=heavy
    )
    texts = await quoted_texts(service, (a for each in found.values() for a in each.item_aspects))
    return await service.compute(
        lambda: [_shown(view, taste, item, found[item], texts) for item in items], heavy=heavy
    )


def _shown(
    view: View, taste: Taste, item: int, found: core.Explanation, texts: Texts | None
) -> Explanation:
    entry = view.catalogue.entries[item]
    columns = (found.weights.tolist(), found.ratings.tolist(), found.item_aspects)
    return Explanation(
        item_id=entry.item_id,
        title=entry.title,
        predicted_rating=found.predicted_rating,
        aspects=[
            ExplainedAspect(
                aspect.id, aspect.name, weight, rating, own.rating, own.mentions, quotes(own, texts)
            )
            for aspect, weight, rating, own in zip(view.model.aspects, *columns, strict=True)
        ],
        summary=found.summary,
        source=taste.source,
        quotes_available=texts is not None,
        model_version=view.version,
    )
