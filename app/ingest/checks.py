"""What a review or an item must be like to be stored. A fault is a cause, in words."""

import json
from collections.abc import Mapping, Sequence

from app.ingest.limits import (
    MAX_CATEGORIES,
    MAX_ID_LENGTH,
    MAX_MARK,
    MAX_MARKS,
    MAX_NESTING,
    MAX_TEXT_LENGTH,
    MAX_TITLE_LENGTH,
)
from app.ingest.records import Item, Review, as_columns
from models_core.reviews import Scale

_REVIEW_TEXTS = {  # what a message calls each, its greatest length, and whether it may be empty
    "item_id": ("item_id", MAX_ID_LENGTH, False),
    "user_id": ("user_id", MAX_ID_LENGTH, False),
    "review_id": ("review_id", MAX_ID_LENGTH, False),
    "title": ("the title", MAX_TITLE_LENGTH, True),
    "text": ("the text", MAX_TEXT_LENGTH, True),
}


def review_faults(reviews: Sequence[Review], scale: Scale) -> dict[int, str]:
    """Return why reviews cannot be stored, by their position."""
    fields = as_columns(reviews)
    faults: dict[int, str] = {}
    for field, rule in _REVIEW_TEXTS.items():
        faults |= _column_faults(fields[field], *rule)
    for position, moment in enumerate(fields["created_at"]):
        if moment and not 1 < moment.year < 9999:  # else it may have no spelling in UTC
            faults[position] = "created_at is out of range"
    for position, marks in enumerate(fields["aspect_ratings"]):
        if marks and (fault := _marks_fault(marks)):
            faults[position] = fault
    for position, rating in enumerate(fields["rating"]):
        if not scale.low <= rating <= scale.high:
            faults[position] = f"the rating {rating:g} {outside(scale)}"
    return faults


def outside(scale: Scale) -> str:
    """Return the end of the cause for a rating that a scale does not cover."""
    return f"is outside the scale of {scale.low:g} to {scale.high:g}"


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
    level = [value] if isinstance(value, dict | list) else []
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


def id_fault(name: str, value: str) -> str | None:
    """Return why a string cannot be an id or a name."""
    return _text_fault(name, value, MAX_ID_LENGTH, may_be_empty=False)


def _column_faults(
    texts: Sequence[str | None], name: str, limit: int, may_be_empty: bool
) -> dict[int, str]:
    """Look at texts one by one only if the shortest, the longest or all together have a fault."""
    given = [text for text in texts if text is not None] or ["none"]
    ends = (min(given, key=len), max(given, key=len))
    if not any(_text_fault(name, text, limit, may_be_empty) for text in ends) and not any(
        _character_fault("".join(given[start : start + 100])) for start in range(0, len(given), 100)
    ):
        return {}
    return {
        position: fault
        for position, text in enumerate(texts)
        if text is not None and (fault := _text_fault(name, text, limit, may_be_empty))
    }


def _text_fault(name: str, text: str, limit: int, may_be_empty: bool = True) -> str | None:
    if len(text) > limit:
        return f"{name} is longer than {limit:,} characters"
    if not text and not may_be_empty:
        return f"{name} is empty"
    fault = _character_fault(text)
    return fault and f"{name} holds {fault}"


def _character_fault(text: str) -> str | None:
    """Postgres can store neither."""
    try:
        return "a NUL character" if b"\0" in text.encode() else None
    except UnicodeEncodeError:
        return "a lone surrogate"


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
    unescaped = text.replace("\\\\", "//").replace("\\u0000", "\0")  # "\\u0000" is no NUL
    return _text_fault("attributes", unescaped, MAX_TEXT_LENGTH)
