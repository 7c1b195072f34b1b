"""The E-step: the weight that each document puts on each aspect (Eqs. 1 and 5 to 8)."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float64Array


class Stopping(NamedTuple):
    """An optimiser stops after so many steps, or at one that gains less than this share."""

    steps: int
    tolerance: float


class WeightPrior(NamedTuple):
    """How the weights' logits vary, and how closely the aspects give the overall rating."""

    mean: Float64Array  # mu
    covariance: Float64Array  # Sigma
    noise: float  # sigma squared
    confidence: float  # pi, the weight of the auxiliary term (Eq. 4)


class Posterior(NamedTuple):
    """A normal approximation around each document's most probable logits."""

    departures: Float64Array  # (documents, aspects): the logits less their prior means
    weights: Float64Array  # alpha
    covariance: Float64Array  # of the logits, summed over documents
    squared_error: float  # of the overall rating: its expectation, summed over documents


def softmax(logits: Float64Array) -> Float64Array:
    """Eq. 1. scipy's takes several times as long on a single review."""
    powers: Float64Array = np.exp(logits - logits.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


class WeightLoss:
    """Eq. 5 for every document at once, as a function of the logits' departures from their means.

    `gaps` are the aspect ratings less the overall rating, and `emphasis` is added to mu.
    """

    def __init__(self, prior: WeightPrior, gaps: Float64Array, emphasis: Float64Array) -> None:
        self._prior, self._gaps, self._squares = prior, gaps, gaps**2
        self._means = prior.mean + emphasis
        self._precision = np.linalg.inv(prior.covariance)

    def __call__(self, departures: Float64Array) -> tuple[Float64Array, Float64Array, Float64Array]:
        """Return each document's loss, its gradient (Eq. 6) and its rating's slopes (Eq. 7)."""
        _, _, noise, confidence = self._prior
        weights = softmax(self._means + departures)
        error, spread = _dot(weights, self._gaps), _dot(weights, self._squares)
        slopes = weights * (self._gaps - error)
        spread_slopes = weights * (self._squares - spread)  # Eq. 8
        pull = departures @ self._precision
        loss = error**2 / noise + confidence * spread + _dot(departures, pull)
        return loss, 2 * error / noise * slopes + confidence * spread_slopes + 2 * pull, slopes

    def minimise(self, stopping: Stopping) -> Posterior:
        """Take Gauss-Newton steps, halving a document's stride whenever its loss would rise."""
        departures = np.zeros_like(self._gaps)
        loss, gradient, slopes = self(departures)
        strides = np.ones_like(loss)
        for _ in range(stopping.steps):
            narrowing = self._narrowing(slopes)
            steps = gradient @ self._prior.covariance - narrowing * _dot(narrowing, gradient)
            steps *= strides / 2
            if np.all(_dot(steps, gradient) <= stopping.tolerance * (1 + loss)):
                break
            trial = self(departures - steps)
            better = trial[0] < loss
            departures -= better * steps
            for kept, tried in zip((loss, gradient, slopes), trial, strict=True):
                np.copyto(kept, tried, where=better)
            strides = np.where(better, np.minimum(1, 2 * strides), strides / 2)
        return self._posterior(departures, slopes)

    def _narrowing(self, slopes: Float64Array) -> Float64Array:
        """Return v such that the posterior's covariance is Sigma - v v'.

        One rating adds a term of rank one to the prior's precision, so Sherman-Morrison inverts it.
        """
        spread = slopes @ self._prior.covariance
        return spread / np.sqrt(self._prior.noise + _dot(spread, slopes))

    def _posterior(self, departures: Float64Array, slopes: Float64Array) -> Posterior:
        weights = softmax(self._means + departures)
        narrowing = self._narrowing(slopes)
        doubt = _dot(slopes @ self._prior.covariance, slopes) - _dot(narrowing, slopes) ** 2
        return Posterior(
            departures,
            weights,
            covariance=len(weights) * self._prior.covariance - narrowing.T @ narrowing,
            squared_error=float(np.sum(_dot(weights, self._gaps) ** 2 + doubt)),
        )


def _dot(left: Float64Array, right: Float64Array) -> Float64Array:
    products: Float64Array = np.vecdot(left, right)
    return products[:, None]
