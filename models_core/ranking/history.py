"""What ranking knows of a user."""

from typing import NamedTuple, Self

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import kernel
from models_core.ranking.keywords import Terms
from models_core.ranking.links import NOTHING, Weighted
from models_core.reviews import Scale

_HALFWAY_REVIEWS = 12  # a history of this length is as much short as long
# The grade below which a review pushes similar items down. Someone who reviews everything in a
# field pans some of it, and their next favourite still comes from that field.
_SHORT_NEUTRAL, _LONG_NEUTRAL = 0.36, 0.12
_PULL_SLOPE = 2.0


class Query(NamedTuple):
    """What a visitor asked for in words."""

    terms: Terms
    text: Float32Array  # as a text vector


class History(NamedTuple):
    """A user's newest review of each item, oldest first."""

    items: Int32Array
    grades: Float32Array
    words: Weighted  # that are particular to the user
    prospects: Weighted = NOTHING  # items, by the panel
    text: Float32Array | None = None  # their reviews of items that training had not seen
    query: Query | None = None

    @property
    def brevity(self) -> float:
        """1 for no reviews, falling toward 0 for many."""
        return _HALFWAY_REVIEWS / (_HALFWAY_REVIEWS + len(self.items))

    @property
    def pulls(self) -> Weighted:
        """The items, and how much each draws similar ones up."""
        return Weighted(self.items, pulls_of(self.grades, self.brevity))

    def then(self, later: Self) -> Self:
        """Add later reviews, which replace earlier ones of the same items."""
        kept = ~np.isin(self.items, later.items)
        return type(self)(
            np.append(self.items[kept], later.items),
            np.append(self.grades[kept], later.grades),
            self.words.joined(later.words),
            text=self.text if later.text is None else later.text,
        )


def grades_of(ratings: Float32Array, scale: Scale) -> Float32Array:
    """Return how far up the scale each rating is, from 0 to 1. A scale of one value has only 1."""
    below_top = (scale.high - ratings) / (scale.high - scale.low or 1)
    return np.asarray(1 - below_top, np.float32)


@kernel
def pulls_of(grades: Float32Array, brevity: float) -> Float32Array:
    """Return how much reviews with these grades draw similar items up, from -1 to 1."""
    neutral = _LONG_NEUTRAL + (_SHORT_NEUTRAL - _LONG_NEUTRAL) * brevity
    pulls = np.empty(len(grades), np.float32)
    for at in range(len(grades)):
        lead = _PULL_SLOPE * (grades[at] - neutral) / neutral
        pulls[at] = lead / np.sqrt(1 + lead * lead)
    return pulls
