"""The fitted rating model, with what it takes to add a user or an item to it."""

from typing import NamedTuple, Self

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array
from models_core.compiled import kernel
from models_core.jmars.describing import Describer
from models_core.jmars.fitting import Rater, Row, fit_row
from models_core.jmars.objective import Evidence, Link, Tallies
from models_core.jmars.parameters import (
    BIAS,
    Parameters,
    Ratings,
    Side,
    Vectors,
    rate_rows,
    vectors_of,
)
from models_core.jmars.traits import Traits

_PRIOR_PICKS = 4.0


class Opinions(NamedTuple):
    """Some reviews, as the rating model sees them."""

    others: Int32Array  # the row of each one's item, or of its user
    ratings: Float32Array  # standardised
    counted: Float32Array  # 0 for a rating that a newer one replaced, else 1
    tallies: Tallies

    def take(self, rows: Int64Array) -> "Opinions":
        """Return some of the reviews."""
        tallies = Tallies(*(counts[rows] for counts in self.tallies))
        return Opinions(self.others[rows], self.ratings[rows], self.counted[rows], tallies)


class Predictor(NamedTuple):
    """Number n is in row n + 1. Row 0 is the average user or item, and stands for unknown ones."""

    rater: Rater
    link: Link
    precision: float  # of a rating
    describer: Describer
    texts: Float32Array  # of each item row
    company: Float32Array
    rarity: Float32Array  # of each trained item row: one over its number of reviews, if it has any

    def user_rows(self, numbers: Int32Array) -> Int32Array:
        """Return each user's row."""
        return _rows(numbers, len(self.rater.users.variances))

    def item_rows(self, numbers: Int32Array) -> Int32Array:
        """Return each item's row."""
        return _rows(numbers, len(self.texts))

    def user(self, row: int) -> Row:
        """Return a copy of a user's parameters."""
        factors, aspects = self.rater.parameters.users
        return Row(factors[row].copy(), aspects[row].copy(), self.rater.users.variances[row].copy())

    def rate(self, user: Row, items: Int32Array) -> Ratings:
        """Work out one user's ratings of some items, given by number."""
        parameters = self.rater.parameters
        return rate_for(parameters, user, items, vectors_of(parameters.emphasis))

    def picks(self, items: Int32Array) -> float:
        """Return how much better than an unknown item the little-known ones among these are."""
        rows, biases = _rows(items, len(self.rarity)), self.rater.parameters.items.factors[:, BIAS]
        weights = self.rarity[rows]
        return float(weights @ (biases[rows] - biases[0]) / (weights.sum() + _PRIOR_PICKS))

    def evidence(self, opinions: Opinions, *, of_item: bool) -> Evidence:
        """Return the evidence about a user or item in row 1."""
        ones = np.ones_like(opinions.others)
        users, items = (opinions.others, ones) if of_item else (ones, opinions.others)
        precisions = np.float32(self.precision) * opinions.counted
        return Evidence(users, items, opinions.ratings, precisions, opinions.tallies, self.link)

    def fit_user(self, opinions: Opinions, base: Row | None = None) -> Row:
        """Fit someone to their reviews. What is already known of `base` serves as the prior."""
        own = np.outer(np.arange(2, dtype=np.float32), opinions.counted * (opinions.others > 0))
        traits = self.describer.users(own @ self.texts[opinions.others], own.sum(axis=1))
        prior = self.rater.users.prior(traits)
        if base is not None:
            precisions = np.reciprocal(base.variances) if self.rater.bayesian else prior.precisions
            means = np.tile(base.factors, (2, 1))
            prior = prior._replace(means=means, precisions=precisions, aspect_means=base.aspects)
        return fit_row(self.rater, self.evidence(opinions, of_item=False), prior, of_item=False)

    def fit_item(
        self, opinions: Opinions, traits: Traits, offsets: Float32Array
    ) -> tuple[Row, Parameters]:
        """Fit an item to its reviews. Also return it as row 1 of parameters of its own."""
        trained = self.rater.parameters
        rater = self.rater._replace(parameters=trained._replace(offsets=offsets))
        evidence = self.evidence(opinions, of_item=True)
        row = fit_row(rater, evidence, rater.items.prior(traits), of_item=True)
        factors, aspects = trained.items
        items = Side(np.stack([factors[0], row.factors]), np.stack([aspects[0], row.aspects]))
        return row, rater.parameters._replace(items=items)

    def with_room(self, user_rows: int = 0, item_rows: int = 0) -> Self:
        """Return a predictor with at least so many rows. New ones copy the average's."""
        parameters, users, items, _ = self.rater
        if user_rows <= len(users.variances) and item_rows <= len(self.texts):
            return self
        parameters = parameters._replace(
            users=Side(*(_grown(array, user_rows) for array in parameters.users)),
            items=Side(*(_grown(array, item_rows) for array in parameters.items)),
            offsets=_grown(parameters.offsets, item_rows),
        )
        rater = self.rater._replace(
            parameters=parameters,
            users=users._replace(variances=_grown(users.variances, user_rows)),
            items=items._replace(variances=_grown(items.variances, item_rows)),
        )
        texts, company = _grown(self.texts, item_rows), _grown(self.company, item_rows)
        return self._replace(rater=rater, texts=texts, company=company)


@kernel
def rate_for(parameters: Parameters, user: Row, items: Int32Array, vectors: Vectors) -> Ratings:
    """Work out one user's ratings of some items, given by number."""
    own = Side(user.factors.reshape(1, -1), user.aspects.reshape(1, -1))
    alone = Parameters(own, parameters.items, parameters.emphasis, parameters.offsets)
    rows = _rows(items, len(parameters.offsets))
    return rate_rows(alone, np.zeros(len(items), np.int32), rows, vectors)


@kernel
def _rows(numbers: Int32Array, count: int) -> Int32Array:
    rows = np.empty(len(numbers), np.int32)
    for at in range(len(numbers)):
        rows[at] = numbers[at] + 1 if numbers[at] < count - 1 else 0
    return rows


def _grown(array: Float32Array, rows: int) -> Float32Array:
    if rows <= len(array):
        return array
    spare = rows - len(array) + rows // 8  # so that growing row by row takes linear time
    return np.concatenate([array, np.tile(array[0], (spare, 1))])
