"""A shrunken bias for each user and item: the baseline to beat, and a measure of the noise."""

from functools import cache
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Float64Array, Int32Array, Int64Array
from models_core.observations import Observations

_PENALTIES = (0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 10.0, 16.0, 32.0)
_FIRST_CHOICE = _PENALTIES.index(4.0)
_SWEEPS = 6
_NOISE_PRIOR_REVIEWS = 5  # so that a tiny or unanimous corpus does not look free of noise


class Biases(NamedTuple):
    """Row 0 of the users is everyone who is anonymous, and has no bias."""

    mean: float
    users: Float64Array
    items: Float64Array
    user_penalty: float  # in reviews: a user with this many is shrunk halfway
    noise: float  # the variance of a rating around its true biases
    left_out_error: float  # the mean squared error of each rating, had it been held out alone

    def predict(self, users: Int32Array, items: Int32Array) -> Float32Array:
        """Predict standardised ratings."""
        return (self.mean + self.users[users] + self.items[items]).astype(np.float32)


def tune_biases(seen: Observations) -> Biases:
    """Walk downhill in the two penalties, if there are ratings enough to validate on."""

    @cache
    def fit(choice: tuple[int, int]) -> Biases:
        return fit_biases(seen, *(_PENALTIES[at] for at in choice))

    best = (_FIRST_CHOICE, _FIRST_CHOICE)
    for side, step in ((0, -1), (0, 1), (1, -1), (1, 1)):
        while seen.held_out.any() and 0 <= best[side] + step < len(_PENALTIES):
            trial = (best[0] + step * (side == 0), best[1] + step * (side == 1))
            if fit(trial).left_out_error >= fit(best).left_out_error:
                break
            best = trial
    return fit(best)


def fit_biases(seen: Observations, user_penalty: float, item_penalty: float) -> Biases:
    """Alternate between the items' and the users' least squares."""
    users, items = (rows[seen.fitted].astype(np.intp) for rows in (seen.users, seen.items))
    ratings = seen.ratings[seen.fitted].astype(np.float64)
    mean = float(ratings.mean())
    ratings -= mean
    user_counts = np.bincount(users, minlength=seen.users.max() + 1)
    item_counts = np.bincount(items, minlength=seen.items.max() + 1)
    user_shares, item_shares = 1 / (user_counts + user_penalty), 1 / (item_counts + item_penalty)
    user_shares[0] = 0
    of_users: Float64Array = np.zeros(len(user_counts))
    for _ in range(_SWEEPS):
        of_items = _shrunken_means(items, ratings - of_users[users], item_shares)
        of_users = _shrunken_means(users, ratings - of_items[items], user_shares)
    errors = ratings - of_users[users] - of_items[items]
    free = max(float(len(ratings) - user_counts @ user_shares - item_counts @ item_shares), 0)
    noise = (errors @ errors + _NOISE_PRIOR_REVIEWS) / (free + _NOISE_PRIOR_REVIEWS)
    user_pulls, item_pulls = (
        shares / (1 - shares) for shares in (user_shares[users], item_shares[items])
    )
    left_out = np.mean((errors * (1 + user_pulls + item_pulls)) ** 2)
    return Biases(mean, of_users, of_items, user_penalty, float(noise), float(left_out))


def _shrunken_means(rows: Int64Array, values: Float64Array, shares: Float64Array) -> Float64Array:
    return np.asarray(np.bincount(rows, values, len(shares)) * shares, np.float64)
