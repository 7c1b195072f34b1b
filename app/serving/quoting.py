"""Quotes are read from the store when asked for, so a deleted or edited review is never quoted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from app.serving.service import Service
from app.store.browsing import Revision, read_texts
from models_core.explanation import ItemAspect
from models_core.text.markup import quotable

Texts = Mapping[Revision, str]


@dataclass(slots=True)
class Quote:
    """An unbroken span of a review, as plain text. `sentiment` is from -1 to 1."""

    text: str
    sentiment: float


async def quoted_texts(service: Service, aspects: Iterable[ItemAspect]) -> Texts | None:
    """Return the reviews that these aspects quote, or None if the database is out of reach."""
    reviews = {quote.review for aspect in aspects for quote in aspect.quotes}
    return await service.try_read(read_texts, reviews)


def quotes(aspect: ItemAspect, texts: Texts | None) -> list[Quote]:
    """Return those of an aspect's quotes whose review still reads as it did."""
    return [
        Quote(quotable(text[quote.start : quote.end]), quote.sentiment)
        for quote in aspect.quotes
        if texts and (text := texts.get((quote.review, quote.revision)))
    ]
