"""Who rated what and how, in the form that the rating model fits."""

from typing import NamedTuple, Self, TypeVar

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import BoolArray, Float32Array, Int32Array
from models_core.ranking.matrices import Sparse
from models_core.reviews import UNKNOWN, Reviews, Scale

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 50_000
_FEWEST_HELD_OUT = 20  # fewer would choose by luck

Rating = TypeVar("Rating", float, Float32Array)


class Standard(NamedTuple):
    """Maps the site's ratings to ones with a mean of 0 and a standard deviation of 1."""

    mean: float
    deviation: float

    def of(self, rating: Rating) -> Rating:
        """Standardise a rating."""
        return (rating - self.mean) / self.deviation

    def stars(self, standardised: Rating) -> Rating:
        """Return to the site's scale."""
        return self.mean + self.deviation * standardised


def standard_of(ratings: Float32Array, scale: Scale) -> Standard:
    """Measure the ratings. If they hardly vary, that says little of how later ones will."""
    floor = (scale.high - scale.low) / 20 or 1.0
    return Standard(float(ratings.mean(dtype=np.float64)), max(float(ratings.std()), floor))


class Observations(NamedTuple):
    """A row for each review. Users and items are rows of their side: their number plus one."""

    users: Int32Array
    items: Int32Array
    ratings: Float32Array  # standardised
    fitted: BoolArray  # neither held out nor replaced by the user's newer rating of the item
    held_out: BoolArray

    def holding_out(self, rng: np.random.Generator) -> Self:
        """Set some ratings aside for validation, if there are enough."""
        rows = np.flatnonzero(self.fitted)
        count = min(int(_HELD_OUT_SHARE * len(rows)), _MOST_HELD_OUT)
        held_out = np.zeros_like(self.fitted)
        held_out[rng.choice(rows, count * (count >= _FEWEST_HELD_OUT), replace=False)] = True
        return self._replace(fitted=self.fitted & ~held_out, held_out=held_out)

    def by_item(self, item_rows: int) -> Sparse:
        """Return the matrix that sums the fitted reviews of each item."""
        rows = np.flatnonzero(self.fitted).astype(np.int32)
        ones = np.ones(len(rows), np.float32)
        return csr_array((ones, (self.items[rows], rows)), shape=(item_rows, len(self.ratings)))

    def error(self, predicted: Float32Array) -> float:
        """Return the mean squared error of predictions for the held-out rows; NaN for none."""
        errors = predicted - self.ratings[self.held_out]
        return float(np.mean(errors**2, dtype=np.float64)) if len(errors) else float("nan")


def observe(reviews: Reviews, standard: Standard) -> Observations:
    """Standardise the ratings, and find each user's newest rating of each item."""
    pairs = reviews.users.astype(np.int64) << 32 | reviews.items.astype(np.uint32)
    newest = (reviews.users == UNKNOWN) | (reviews.items == UNKNOWN)
    newest[len(pairs) - 1 - np.unique(pairs[::-1], return_index=True)[1]] = True
    ratings = standard.of(reviews.ratings)
    return Observations(
        reviews.users + 1, reviews.items + 1, ratings, newest, np.zeros_like(newest)
    )
