"""Works out the traits of users and items, alike in training and when one is folded in."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array
from models_core.aspects.impact import SILENCE
from models_core.aspects.standing import Reviewed
from models_core.jmars.traits import Traits, unlabelled
from models_core.observations import Observations
from models_core.ranking.matrices import Sparse, product

# Each mean is shrunk as if it also held so many average reviews.
_UNDERTONE_PRIOR_REVIEWS, _TASTE_PRIOR_REVIEWS, _TEXT_PRIOR_REVIEWS = 8, 12, 2
_UNDERTONE_UNIT, _TASTE_UNIT = 6.0, 4.0  # bring them to about the size of the other traits
_RAREST_COUNTS = 0.1  # the quantile of review counts at which activity stops falling


class Describer(NamedTuple):
    """Traits are centred on those of the average review, so that zero means nothing is known."""

    text_centre: Float32Array
    text_floor: float  # shorter profiles than this are mostly noise, and stay short
    taste_centre: Float32Array
    fewest_reviews: float  # below this, training saw too few items to say what a count means
    usual_log_reviews: float
    usual_labels: Float32Array
    usual_implied: Float32Array  # a polynomial from stars to the rating that their text implies

    def texts(self, profiles: Float32Array) -> Float32Array:
        """Turn items' text profiles into traits."""
        return _unit_rows(_centred(profiles, self.text_centre), self.text_floor)

    def users(self, sums: Float32Array, counts: Float32Array) -> Traits:
        """Describe users, given the sum of the texts of each one's items, and their number."""
        tastes = _centred(sums * _taste_scales(counts)[:, None], self.taste_centre)
        return unlabelled(np.column_stack([np.ones_like(counts), tastes]))

    def company(self, reviewed: Sparse, texts: Float32Array) -> Float32Array:
        """Return what each item's reviewers review besides, leaving the item's own text out."""
        counts: Float32Array = reviewed.sum(axis=1)
        scales = _taste_scales(counts) * (counts > 1)
        tastes = _centred(product(reviewed, texts) * scales[:, None], self.taste_centre)
        return _unit_rows(reviewed.T @ tastes - (reviewed.T @ scales)[:, None] * texts, 1.0)

    def items(
        self, reviews: Reviewed, texts: Float32Array, company: Float32Array, labels: Sparse
    ) -> Traits:
        """Describe items, given the text, company and labels of each."""
        counts: Float32Array = reviews.by_item.sum(axis=1)
        # A profile holds the very reviews being fitted. With few, it would just repeat their stars.
        trust = np.maximum(counts - 1, 0) / (counts + _TEXT_PRIOR_REVIEWS)
        activity = np.log(np.maximum(counts, self.fewest_reviews)) - self.usual_log_reviews
        undertone = (
            reviews.by_item @ self._undertones(reviews) / (counts + _UNDERTONE_PRIOR_REVIEWS)
        )
        columns: list[np.ndarray] = [
            np.ones_like(counts),
            trust[:, None] * texts,
            company,
            activity,
            undertone,
        ]
        return Traits(np.column_stack(columns).astype(np.float32), labels, self.usual_labels)

    def _undertones(self, reviews: Reviewed) -> Float32Array:
        """Return how much warmer each text is than its stars: a second reading of the visit."""
        strength = reviews.passages.strength.sum(axis=1)
        surprise = reviews.passages.implied_ratings - np.polyval(
            self.usual_implied, reviews.ratings
        )
        return np.asarray(_UNDERTONE_UNIT * surprise * strength / (strength + SILENCE), np.float32)


def who_reviewed_what(seen: Observations, item_rows: int) -> Sparse:
    """Return (user rows, item rows), with a one for each fitted review by a named user."""
    named = seen.fitted & (seen.users > 0)
    cells, shape = (seen.users[named], seen.items[named]), (seen.users.max() + 1, item_rows)
    return csr_array((np.ones(named.sum(), np.float32), cells), shape=shape)


def fit_describer(
    reviews: Reviewed, reviewed: Sparse, profiles: Float32Array, labels: Sparse
) -> Describer:
    """Measure the centres. `profiles` and `labels` have a row for each item row."""
    user_counts: Float32Array = reviewed.sum(axis=1)
    item_counts: Float32Array = reviews.by_item.sum(axis=1)
    listed = np.float32(np.count_nonzero(np.diff(labels.indptr)) or 1)
    centre = _average(profiles, item_counts)
    fewest = float(np.quantile(item_counts[item_counts > 0], _RAREST_COUNTS))
    fitted = reviews.by_item.indices
    powers, implied = (
        np.vander(reviews.ratings[fitted], 3),
        reviews.passages.implied_ratings[fitted],
    )
    describer = Describer(
        centre,
        text_floor=0.1 * float(np.mean(np.sum(_centred(profiles, centre) ** 2, axis=1))) + 1e-9,
        taste_centre=np.zeros_like(centre),
        fewest_reviews=fewest,
        usual_log_reviews=float(_average(np.log(np.maximum(item_counts, fewest)), item_counts)),
        usual_labels=np.asarray(labels.sum(axis=0) / listed, np.float32),
        usual_implied=np.linalg.lstsq(powers, implied)[0].astype(np.float32),
    )
    tastes = product(reviewed, describer.texts(profiles)) * _taste_scales(user_counts)[:, None]
    return describer._replace(taste_centre=_average(tastes, user_counts))


def _average(rows: Float32Array, weights: Float32Array) -> Float32Array:
    return np.asarray(weights @ rows / max(weights.sum(), 1), np.float32)


def _taste_scales(counts: Float32Array) -> Float32Array:
    return np.asarray(_TASTE_UNIT / (counts + _TASTE_PRIOR_REVIEWS), np.float32)


def _centred(rows: Float32Array, centre: Float32Array) -> Float32Array:
    centred: Float32Array = (rows - centre) * rows.any(axis=1, keepdims=True)
    return centred


def _unit_rows(rows: Float32Array, floor: float) -> Float32Array:
    return np.asarray(rows / np.sqrt(np.vecdot(rows, rows) + floor)[:, None], np.float32)
