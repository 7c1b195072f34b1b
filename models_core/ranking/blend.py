"""The weight of each signal, learned from what users went on to like."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy  # loads its optimisers when they are used, which a server never does

from models_core.arrays import Float32Array, Float64Array
from models_core.ranking.signals import Signal

# For a short history and a long one. They serve a site with too few reviews to learn its own, and
# are about the middle of what sites of films, hotels, beers and instruments learn.
_USUAL_WEIGHTS = {
    Signal.BROAD_AUDIENCE: (3.5, 5.0),
    Signal.FINE_AUDIENCE: (1.0, 4.0),
    Signal.COMPANION_TEXT: (1.5, 1.2),
    Signal.SIMILAR_TEXT: (0.6, 1.0),
    Signal.PREDICTED_RATING: (0.4, 0.6),
    Signal.ASPECT_MATCH: (1.0, 1.0),
    Signal.POPULARITY: (0.25, 0.15),
    Signal.REGULARS: (0.45, 0.35),
    Signal.NEIGHBOURS: (0.4, 2.2),
    Signal.PROSPECTS: (0.4, 0.8),
    Signal.OWN_WORDS: (0.15, 0.1),
    Signal.SIMILAR_LISTING: (0.8, 0.45),
    # No held-out review exercises these. A request is meant to outweigh what is merely inferred.
    Signal.OWN_TEXT: (3.0, 3.0),
    Signal.QUERY_TEXT: (5.0, 5.0),
    Signal.QUERY_TERMS: (8.0, 8.0),
    Signal.ASKED_ASPECTS: (8.0, 8.0),
}
_LEAST_SHARE = 0.1  # of a usual weight: no signal turns against its meaning, or falls silent
_PRIOR_PRECISION = 150.0  # of a weight, in units of its signal's spread
_MOST_STEPS = 40


class Blend(NamedTuple):
    """The weight of each signal."""

    short: Float32Array
    long: Float32Array

    def weights(self, brevity: float) -> Float32Array:
        """Return the weights for a history of some length."""
        return self.long + brevity * (self.short - self.long)


USUAL_BLEND = Blend(*np.array([_USUAL_WEIGHTS[signal] for signal in Signal], np.float32).T.copy())


class Lesson(NamedTuple):
    """Some items that a user might have been shown."""

    brevity: float
    signals: Float32Array  # (items, signals)
    gains: Float32Array  # of showing each item


def fit_blend(lessons: Sequence[Lesson]) -> Blend:
    """Maximise the softmax likelihood of the gainful items, with the usual blend as the prior."""
    lessons = [lesson for lesson in lessons if lesson.gains.any()]
    if not lessons:
        return USUAL_BLEND
    lengths = np.array([len(lesson.gains) for lesson in lessons])
    firsts = np.cumsum(lengths) - lengths
    signals = np.vstack([lesson.signals - lesson.signals.mean(axis=0) for lesson in lessons])
    spreads = signals.std(axis=0, dtype=np.float64) + 1e-6
    gains = np.concatenate([lesson.gains for lesson in lessons])
    totals = np.add.reduceat(gains, firsts).repeat(lengths)
    brevity = np.array([lesson.brevity for lesson in lessons], np.float32).repeat(lengths)
    shares = np.stack([brevity, 1 - brevity])
    usual = (np.stack(USUAL_BLEND) * spreads).ravel()

    def unscaled(point: Float64Array) -> Float32Array:
        return np.asarray(point.reshape(2, -1) / spreads, np.float32)

    def loss(point: Float64Array) -> tuple[float, Float64Array]:
        scores = (shares * (unscaled(point) @ signals.T)).sum(axis=0)
        scores -= np.maximum.reduceat(scores, firsts).repeat(lengths)
        scores -= np.log(np.add.reduceat(np.exp(scores), firsts)).repeat(lengths)
        slopes = (shares * (totals * np.exp(scores) - gains)) @ signals / spreads
        stray = point - usual
        value = _PRIOR_PRECISION / 2 * stray @ stray - np.sum(gains * scores, dtype=np.float64)
        return float(value), slopes.ravel() + _PRIOR_PRECISION * stray

    bounds = scipy.optimize.Bounds(_LEAST_SHARE * usual, np.inf)
    found = scipy.optimize.minimize(
        loss, usual, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": _MOST_STEPS}
    )
    return Blend(*unscaled(found.x))
