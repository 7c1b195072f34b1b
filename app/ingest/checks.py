"""What a review or an item must be like to be stored. Each check returns the cause, or None."""

import json
import re
from collections.abc import Mapping

from app.ingest.limits import (
    MAX_CATEGORIES,
    MAX_ID_LENGTH,
    MAX_MARK,
    MAX_MARKS,
    MAX_NESTING,
    MAX_TEXT_LENGTH,
    MAX_TITLE_LENGTH,
)
from app.ingest.records import Item, Review
from models_core.reviews import Scale

HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def review_fault(review: Review, scale: Scale) -> str | None:
    """Return why a review cannot be stored."""
    if not scale.low <= review.rating <= scale.high:
        return (
            f"the rating {review.rating:g} is outside the scale of {scale.low:g} to {scale.high:g}"
        )
    if review.created_at and not 1 < review.created_at.year < 9999:
        return "created_at is out of range"
    return (
        id_fault("item_id", review.item_id)
        or id_fault("user_id", review.user_id)
        or id_fault("review_id", review.review_id)
        or _text_fault("the title", review.title, MAX_TITLE_LENGTH)
        or _text_fault("the text", review.text, MAX_TEXT_LENGTH)
        or (_marks_fault(review.aspect_ratings) if review.aspect_ratings else None)
    )


def item_fault(item: Item) -> str | None:
    """Return why an item cannot be stored."""
    categories = item.categories or ()
    if len(categories) > MAX_CATEGORIES:
        return f"there are more than {MAX_CATEGORIES} categories"
    return (
        id_fault("item_id", item.item_id)
        or _text_fault("the title", item.title or "", MAX_TITLE_LENGTH)
        or next(filter(None, (id_fault("a category", name) for name in categories)), None)
        or (_attributes_fault(item.attributes) if item.attributes else None)
    )


def nested_too_deeply(value: object) -> bool:
    """Tell whether lists and objects lie more than `MAX_NESTING` deep."""
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return False
    return True


def id_fault(name: str, value: str | None) -> str | None:
    """Return why a string cannot be an id or a name."""
    if value is None:
        return None
    return _text_fault(name, value, MAX_ID_LENGTH) if value else f"{name} is empty"


def _text_fault(name: str, text: str, limit: int) -> str | None:
    if len(text) > limit:
        return f"{name} is longer than {limit:,} characters"
    if "\0" in text:
        return f"{name} holds a NUL character"
    if not text.isascii() and HALF_A_CHARACTER.search(text):
        return f"{name} holds a lone surrogate"
    return None


def _marks_fault(marks: Mapping[str, float]) -> str | None:
    if len(marks) > MAX_MARKS:
        return f"there are more than {MAX_MARKS} aspect marks"
    if not all(abs(mark) <= MAX_MARK for mark in marks.values()):
        return f"an aspect mark is not a number within ±{MAX_MARK:,}"
    return next(filter(None, (id_fault("an aspect's name", name) for name in marks)), None)


def _attributes_fault(attributes: Mapping[str, object]) -> str | None:
    if nested_too_deeply(attributes):
        return f"attributes are nested more than {MAX_NESTING} deep"
    try:
        text = json.dumps(attributes, ensure_ascii=False, allow_nan=False)
    except ValueError:
        return "attributes hold a number that is not finite"
    return _text_fault("attributes", text.replace("\\u0000", "\0"), MAX_TEXT_LENGTH)
