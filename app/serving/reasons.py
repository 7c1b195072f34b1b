"""Puts the ranker's reasons into words."""

from dataclasses import dataclass

from app.serving.view import View
from models_core import recommendation as core
from models_core.recommendation import ReasonKind

_WORDING: dict[ReasonKind, str] = {
    "reviewed_together": "Reviewed by people who also reviewed {item}",
    "similar_reviews": "Reviewers describe it as they do {item}",
    "similar_listing": "Similar in title or category to {item}",
    "your_words": "Reviewers describe it in the words you use",
    "query": "Matches what you asked for",
    "aspect": "Strong on {aspect}, which matters to you",
    "predicted_rating": "You are likely to rate it highly",
    "popular": "Popular with reviewers",
}
_UNNAMED_ITEM = "an item that you reviewed"


@dataclass(slots=True)
class Reason:
    """Something that raised the item's score, and the aspect or the other item behind it."""

    kind: ReasonKind
    text: str
    aspect_id: str | None
    item_id: str | None


def worded(view: View, reason: core.Reason) -> Reason:
    """Return a reason as a reader sees it. It never names an item that is hidden or deleted."""
    wording = _WORDING[reason.kind]
    if reason.aspect is not None:
        aspect = view.model.aspects[reason.aspect]
        return Reason(reason.kind, wording.format(aspect=aspect.name), aspect.id, None)
    if reason.item is None:
        return Reason(reason.kind, wording, None, None)
    entry = view.catalogue.entries.get(reason.item)
    if entry is None or entry.hidden:
        return Reason(reason.kind, wording.format(item=_UNNAMED_ITEM), None, None)
    text = wording.format(item=entry.title or entry.item_id)
    return Reason(reason.kind, text, None, entry.item_id)
