"""The rating model with its priors, and one step of fitting both."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array, Int64Array
from models_core.jmars.descent import Block, Prior, group_by_row, improve_emphasis, improve_side
from models_core.jmars.objective import Evidence
from models_core.jmars.parameters import BIAS, Parameters, Side
from models_core.jmars.regression import TraitRegression, blank_regression
from models_core.jmars.traits import Traits
from models_core.lanes import padded

_USER_ASPECT_PRECISION, _ITEM_ASPECT_PRECISION = 1 / 0.1, 1 / 1.0  # section 4.3
_FIRST_BIAS_PRECISION = 8.0
_FIRST_FACTOR_PRECISION = 6.0  # loose, so that the factors can take shape before they are judged
_PRECISION_RANGE = (0.5, 3_000.0)
_PRIOR_ROWS = 5  # the first precisions count for this many rows, which steadies a tiny corpus
_FOLDING_STEPS = 8
_EMPHASIS_PRECISION = 200.0  # M_a stays near the identity, or it would trade scale with v


class Population(NamedTuple):
    """The prior of all users, or of all items, and how sure the fit is of each."""

    regression: TraitRegression
    precisions: Float32Array  # (factors,)
    aspect_means: Float32Array
    aspect_precision: float
    variances: Float32Array  # (rows, factors); zero for the published model's point estimates

    def prior(self, traits: Traits) -> Prior:
        """Return the prior of the rows that have these traits."""
        means = traits.times(self.regression.weights)
        return Prior(means, self.precisions, self.aspect_means, self.aspect_precision)


class Rater(NamedTuple):
    """All that fitting changes."""

    parameters: Parameters
    users: Population
    items: Population
    bayesian: bool  # whether priors are learned and doubt is counted; not in the published model


class Row(NamedTuple):
    """One user's or item's parameters."""

    factors: Float32Array
    aspects: Float32Array
    variances: Float32Array


class Grouping(NamedTuple):
    """The reviews that are being fitted, by user or by item."""

    reviews: Int64Array
    starts: Int64Array
    traits: Traits
    bias_precision: float | None = None  # holds it, where the ratings alone cannot tell it


def grouping(rows: Int32Array, fitted: BoolArray, traits: Traits) -> Grouping:
    """Group the fitted reviews by their row."""
    reviews = np.flatnonzero(fitted)
    order, starts = group_by_row(rows[reviews], len(traits.dense))
    return Grouping(reviews[order], starts, traits)


def first_rater(
    traits: tuple[Traits, Traits],
    shape: tuple[int, int],
    rng: np.random.Generator,
    *,
    bayesian: bool,
) -> Rater:
    """Start from small random factors. `shape` is (aspects, factors)."""
    aspects, factors = shape
    width = padded(1 + factors)
    real = (np.arange(width) > BIAS) & (np.arange(width) <= factors)

    def start(traits: Traits, aspect_precision: float, of_items: bool) -> tuple[Side, Population]:
        rows = len(traits.dense)
        precisions = np.full(width, _FIRST_FACTOR_PRECISION, np.float32)
        precisions[BIAS] = _FIRST_BIAS_PRECISION
        side = Side(
            0.1 * rng.standard_normal((rows, width), np.float32) * real,
            np.zeros((rows, padded(aspects)), np.float32),
        )
        regression = blank_regression(traits, width, of_items=of_items)
        means, variances = side.aspects[0].copy(), np.zeros_like(side.factors)
        return side, Population(regression, precisions, means, aspect_precision, variances)

    user_side, users = start(traits[0], _USER_ASPECT_PRECISION, of_items=False)
    item_side, items = start(traits[1], _ITEM_ASPECT_PRECISION, of_items=True)
    emphasis = np.tile(real.astype(np.float32), (aspects, 1))
    parameters = Parameters(user_side, item_side, emphasis, np.zeros_like(item_side.aspects))
    return Rater(parameters, users, items, bayesian)


def improve(rater: Rater, evidence: Evidence, users: Grouping, items: Grouping, steps: int) -> None:
    """Run an M-step. The M_a, which every review informs, need only one step of it."""
    for _ in range(steps):
        _improve_sides(rater, evidence, users, items)
    improve_emphasis(rater.parameters, evidence, 1.0, _EMPHASIS_PRECISION)


def _improve_sides(rater: Rater, evidence: Evidence, users: Grouping, items: Grouping) -> None:
    """Step the items, then the users."""
    parameters = rater.parameters
    sides = [(parameters.items, rater.items, items), (parameters.users, rater.users, users)]
    for (side, own, group), (other, others, _), other_rows in zip(
        sides, sides[::-1], (evidence.users, evidence.items), strict=True
    ):
        prior = own.prior(group.traits)
        variances = own.variances if rater.bayesian else np.empty_like(own.variances)
        block = Block(
            side, prior, variances, group.reviews, group.starts, other, other_rows, others.variances
        )
        improve_side(parameters, evidence, block)
        if rater.bayesian:
            _learn_prior(block, own, group.traits)
        if group.bias_precision:
            own.precisions[BIAS] = group.bias_precision
    if rater.bayesian:
        reviewed = parameters.items.aspects[np.diff(items.starts) > 0]
        rater.items.aspect_means[:] = reviewed.sum(axis=0) / (len(reviewed) + 1)


def _learn_prior(block: Block, population: Population, traits: Traits) -> None:
    """Move the prior toward the one under which the ratings are likeliest (MacKay, 1992)."""
    precisions = population.precisions
    departures = block.side.factors - block.prior.means
    determined = np.maximum(1 - precisions * population.variances, 0)
    # A row's ratings cannot tell its factors apart, so they all resist a step together.
    curvatures = determined.copy()
    curvatures[:, BIAS + 1 :] = np.minimum(determined[:, BIAS + 1 :].sum(1, keepdims=True), 1)
    population.regression.improve(traits, departures * precisions, curvatures * precisions)
    learned = (determined.sum(axis=0) + _PRIOR_ROWS) / (
        np.sum(departures**2, axis=0) + _PRIOR_ROWS / _FIRST_BIAS_PRECISION
    )
    precisions[:] = np.clip(learned, *_PRECISION_RANGE)


def fit_row(rater: Rater, evidence: Evidence, prior: Prior, *, of_item: bool) -> Row:
    """Fit a user or an item that stands alone in row 1."""
    parameters = rater.parameters
    side = Side(prior.means.copy(), np.tile(prior.aspect_means, (2, 1)))
    if of_item:
        other, other_rows, doubts = parameters.users, evidence.users, rater.users.variances
        parameters = parameters._replace(items=side)
    else:
        other, other_rows, doubts = parameters.items, evidence.items, rater.items.variances
        parameters = parameters._replace(users=side)
    reviews = np.flatnonzero(evidence.precisions)
    variances, starts = np.empty_like(side.factors), np.array([0, 0, len(reviews)])
    block = Block(side, prior, variances, reviews, starts, other, other_rows, doubts)
    improve_side(parameters, evidence, block, _FOLDING_STEPS)
    return Row(side.factors[1], side.aspects[1], variances[1] * np.float32(rater.bayesian))
