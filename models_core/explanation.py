"""Why an item gets its rating. Lists and arrays run parallel to the model's shown aspects."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float64Array
from models_core.aspects.digest import NO_WORD
from models_core.aspects.quotes import Quote
from models_core.breakdown import Breakdown, break_down
from models_core.model import Model, User
from models_core.prediction import lift_of_unknown_item
from models_core.text.english import NEGATED

__all__ = ["Explanation", "ItemAspect", "Quote", "explain", "item_aspects", "keywords"]

_NOTABLE_GAP = 0.1  # standard deviations from the overall rating


class ItemAspect(NamedTuple):
    """What reviewers say of one aspect of an item."""

    rating: float  # for the average user
    mentions: int  # reviews
    quotes: list[Quote]


class Explanation(NamedTuple):
    """The weights sum to 1, and the ratings' weighted mean is the predicted rating."""

    predicted_rating: float
    weights: Float64Array
    ratings: Float64Array
    item_aspects: list[ItemAspect]
    summary: str


def explain(model: Model, user: User, item: int) -> Explanation:
    """Explain a user's predicted rating of an item."""
    personal, general = _rate(model, user, item), item_aspects(model, item)
    return Explanation(*personal, general, _summary(model, personal, general))


def item_aspects(model: Model, item: int) -> list[ItemAspect]:
    """Return the item's rating on each aspect, with its proof."""
    digests, row = model.digest_of(item)
    mentions, shares = digests.mentions[row].tolist(), digests.praise_shares[row].tolist()
    # `other` may stand for several aspects: it speaks for the most mentioned of them.
    by_mentions = sorted(enumerate(model.shown_as.tolist()), key=lambda pair: mentions[pair[0]])
    speakers = {shown: learned for learned, shown in by_mentions}
    found = []
    for shown, rating in enumerate(_rate(model, model.average_user, item).ratings.tolist()):
        if (aspect := speakers.get(shown)) is None:
            found.append(ItemAspect(rating, 0, []))
            continue
        standing = model.standard.of(rating) - model.reader.impact.balance_point
        cell = row * len(mentions) + aspect
        quotes = digests.quotes.choose(cell, shares[aspect], standing)
        found.append(ItemAspect(rating, mentions[aspect], quotes))
    return found


def keywords(model: Model, item: int) -> list[str]:
    """Return the words that are particular to an item (section 6.4)."""
    digests, row = model.digest_of(item)
    words = (model.vocabulary.words[word] for word in digests.keywords[row] if word != NO_WORD)
    return [word for word in words if not word.startswith(NEGATED)]


def _rate(model: Model, user: User, item: int) -> Breakdown:
    predictor, items = model.predictor, np.array([item], np.int32)
    weights, by_aspect, overall = predictor.rate(user.row, items)
    if model.settings.uses("offsets"):
        # The M_a also set aspects apart, but are fitted to the stars and rest on no review's words.
        by_aspect = predictor.rater.parameters.offsets[predictor.item_rows(items)]
    if not model.knows_item(item):
        overall += lift_of_unknown_item(model, user)
    return break_down(model, overall[0], weights[0], by_aspect[0])


def _summary(model: Model, personal: Breakdown, general: list[ItemAspect]) -> str:
    overall, _, ratings = personal
    opening = f"Predicted {overall:.1f} out of {model.scale.high:g}"
    discussed = [at for at, aspect in enumerate(general[:-1]) if aspect.mentions]
    if not discussed:
        return f"{opening}; no review discusses its aspects yet."
    best, worst = (pick(discussed, key=ratings.__getitem__) for pick in (max, min))
    gap = _NOTABLE_GAP * model.standard.deviation
    remarks = [
        f"{verdict} on {model.aspects[at].name} ({ratings[at]:.1f})"
        for verdict, at, notable in (
            ("strongest", best, ratings[best] > overall + gap),
            ("weakest", worst, ratings[worst] < overall - gap),
        )
        if notable
    ]
    return f"{opening}: {' and '.join(remarks) or 'no aspect stands out from the rest'}."
