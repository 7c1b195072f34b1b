"""Puts the ranker's reasons into words."""

from typing_extensions import TypedDict

from app.serving.view import View
from models_core import recommendation as core
from models_core.recommendation import ReasonKind

_WORDING: dict[ReasonKind, str] = {
    "reviewed_together": "Reviewed by people who also reviewed %s",
    "similar_audience": "Draws the same kind of reviewers as %s",
    "similar_reviews": "Reviewers describe it as they do %s",
    "similar_listing": "Is listed like %s",
    "your_words": "Reviewers describe it in the words you use",
    "query": "Matches what you asked for",
    "aspect": "Strong on %s, which matters to you",
    "predicted_rating": "You are likely to rate it highly",
    "popular": "Popular with reviewers",
}
_UNNAMED_ITEM = "an item that you reviewed"


class Reason(TypedDict):
    """Something that raised the item's score, and the aspect or the other item behind it."""

    kind: ReasonKind
    text: str
    aspect_id: str | None
    item_id: str | None


def worded(view: View, reason: core.Reason) -> Reason:
    """Return a reason as a reader sees it. It shows nothing of a hidden or deleted item."""
    kind, aspect, item, label = reason
    text, aspect_id, item_id = _WORDING[kind], None, None
    if aspect is not None:
        aspect_id, name = view.model.aspects[aspect][:2]
        text %= name
    elif item is not None:
        entry = view.catalogue.entries.get(item)
        if entry is None or entry.hidden:  # the label too is from its listing
            text %= _UNNAMED_ITEM
        else:
            item_id, name = entry.item_id, entry.title or entry.item_id
            text = (
                f"Shares “{label}” in its title or category with {name}" if label else text % name
            )
    return {"kind": kind, "text": text, "aspect_id": aspect_id, "item_id": item_id}
