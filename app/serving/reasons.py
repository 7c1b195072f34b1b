"""Puts the ranker's reasons into words."""

from dataclasses import dataclass

from app.serving.view import View
from models_core import recommendation as core
from models_core.recommendation import ReasonKind

_WORDING: dict[ReasonKind, str] = {
    "reviewed_together": "Reviewed by people who also reviewed {}",
    "similar_audience": "Draws the same kind of reviewers as {}",
    "similar_reviews": "Reviewers describe it as they do {}",
    "similar_listing": "Shares “{label}” in its title or category with {}",
    "your_words": "Reviewers describe it in the words you use",
    "query": "Matches what you asked for",
    "aspect": "Strong on {}, which matters to you",
    "predicted_rating": "You are likely to rate it highly",
    "popular": "Popular with reviewers",
}
_UNNAMED_ITEM = "an item that you reviewed"
_UNNAMED_LISTING = "Is listed like {}"


@dataclass(slots=True)
class Reason:
    """Something that raised the item's score, and the aspect or the other item behind it."""

    kind: ReasonKind
    text: str
    aspect_id: str | None
    item_id: str | None


def worded(view: View, reason: core.Reason) -> Reason:
    """Return a reason as a reader sees it. It shows nothing of a hidden or deleted item."""
    kind, aspect, item, label = reason
    aspect_id = item_id = None
    name = _UNNAMED_ITEM
    if aspect is not None:
        aspect_id, name = view.model.aspects[aspect][:2]
    elif item is not None and (entry := view.catalogue.entries.get(item)) and not entry.hidden:
        item_id, name = entry.item_id, entry.title or entry.item_id
    unnamed = kind == "similar_listing" and item_id is None  # the label is from its listing
    wording = _UNNAMED_LISTING if unnamed else _WORDING[kind]
    return Reason(kind, wording.format(name, label=label), aspect_id, item_id)
