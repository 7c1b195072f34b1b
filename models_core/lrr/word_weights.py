"""The M-step: the word weights beta (Eqs. 9 and 10)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy  # which loads its solvers on first use, so that serving starts without them

from models_core.arrays import Float64Array
from models_core.lrr.aspect_weights import Stopping, WeightPrior
from models_core.lrr.links import Link
from models_core.lrr.reading import Evidence

RatingLoss = Callable[[Float64Array], tuple[float, Float64Array]]
"""From aspect ratings (documents, aspects) to a loss and its gradient."""

_RARE = 1e-4  # words below this share of the text are all about as free as each other
_REMEMBERED_STEPS = 5  # L-BFGS's own upkeep outweighs the objective with more


class Penalty(NamedTuple):
    """The prior on word weights. With only a strength, it is the manual's lambda beta . beta."""

    strength: float  # lambda
    # The correlation of one word's weights across aspects. An overall rating says little about
    # which aspect earned it, so aspects that learn alone learn mostly noise. Aspects that share
    # their words' weights share their intercept too.
    sharing: float = 0.0
    # A word's penalty grows with this power of its frequency. Common words name the topic, and
    # rarer ones carry the opinion.
    frequency_power: float = 0.0


class Lexicon(NamedTuple):
    """Beta: what each word adds to each aspect's score."""

    intercepts: Float64Array  # (aspects,)
    weights: Float64Array  # (aspects, words)


def overall_loss(prior: WeightPrior, weights: Float64Array, overall: Float64Array) -> RatingLoss:
    """Return the sum over documents in Eq. 9, whose gradient is the bracket of Eq. 10."""

    def loss(ratings: Float64Array) -> tuple[float, Float64Array]:
        gaps = ratings - overall[:, None]
        weighted = weights * gaps
        errors = weighted.sum(axis=1, keepdims=True)
        value = np.sum(errors**2) / prior.noise + prior.confidence * np.vdot(weighted, gaps)
        return float(value), 2 * (weights * errors / prior.noise + prior.confidence * weighted)

    return loss


class LexiconFit:
    """Minimises a loss plus the penalty, in coordinates where the penalty is a sum of squares.

    Those coordinates also precondition L-BFGS. Intercepts come first, and are not penalised.
    """

    def __init__(self, evidence: Evidence, link: Link, penalty: Penalty) -> None:
        self._evidence, self._link, self._strength = evidence, link, penalty.strength
        aspects = len(evidence.word_counts)
        alone, together = np.eye(aspects), np.ones((aspects, aspects))
        correlations = (1 - penalty.sharing) * alone + penalty.sharing * together
        self._mixing = scipy.linalg.sqrtm(correlations).real
        self._tying = together / aspects if penalty.sharing else alone
        frequencies = evidence.word_counts.sum(axis=0) / max(evidence.word_counts.sum(), 1)
        variances = (1 + frequencies / _RARE) ** -penalty.frequency_power
        # Scaled so that lambda is the penalty on a typical token, whatever the vocabulary's size.
        self._freedom: Float64Array = np.sqrt(variances / (frequencies @ variances or 1))
        # An intercept touches every document, and would otherwise be by far the stiffest direction.
        self._intercept_unit = max(float(np.linalg.norm(frequencies * self._freedom)), _RARE)

    def run(self, loss: RatingLoss, start: Lexicon, stopping: Stopping) -> Lexicon:
        """Return the best lexicon found from the given start."""
        found = scipy.optimize.minimize(
            self.objective,
            self.point(start),
            args=(loss,),
            jac=True,
            method="L-BFGS-B",
            options={
                "maxiter": stopping.steps,
                "ftol": stopping.tolerance,
                "maxcor": _REMEMBERED_STEPS,
            },
        )
        return self.lexicon(found.x)

    def objective(self, point: Float64Array, loss: RatingLoss) -> tuple[float, Float64Array]:
        """Return Eq. 9 and its gradient, Eq. 10."""
        intercepts, weights = self.lexicon(point)
        scores = intercepts + self._evidence.scores(weights)
        value, slopes = loss(self._link.rating(scores))
        slopes = slopes * self._link.slope(scores)
        penalised = point[len(intercepts) :]
        by_intercept = self._intercept_unit * self._tying @ slopes.sum(axis=0)
        by_word = self._freedom * (self._mixing @ self._evidence.gradient(slopes))
        gradient = np.append(by_intercept, by_word.ravel() + 2 * self._strength * penalised)
        return value + self._strength * float(penalised @ penalised), gradient

    def lexicon(self, point: Float64Array) -> Lexicon:
        """Return the lexicon at the given coordinates."""
        intercepts, weights = np.split(point, [len(self._mixing)])
        return Lexicon(
            self._intercept_unit * self._tying @ intercepts,
            self._freedom * (self._mixing @ weights.reshape(len(intercepts), -1)),
        )

    def point(self, lexicon: Lexicon) -> Float64Array:
        """Return a lexicon's coordinates."""
        weights = np.linalg.solve(self._mixing, lexicon.weights / self._freedom)
        return np.append(lexicon.intercepts / self._intercept_unit, weights)
