"""LRR on single reviews whose words already have aspects, for training jobs and for requests."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from models_core.arrays import Int32Array, Int64Array, ranges, starts_of
from models_core.lrr.aspect_weights import Stopping
from models_core.lrr.documents import Documents
from models_core.lrr.fitting import Settings, fit
from models_core.lrr.model import Prediction, Regression
from models_core.lrr.reading import Averaging
from models_core.lrr.word_weights import Penalty
from models_core.reviews import Scale

# Learning from a sample of this size takes a few seconds.
_MOST_REVIEWS = 100_000
_MOST_TOKENS = 3_000_000
# One review's rare words are noisier than an item's, and get less freedom.
_SETTINGS = Settings(
    penalty=Penalty(strength=0.2, sharing=0.9, frequency_power=1.2),
    relaxation=0.4,
    confidence=0.5,
    smoothing=0.0,
    beta=Stopping(steps=100, tolerance=1e-3),
)


class Mentions(NamedTuple):
    """The words of some reviews, and the aspect of each."""

    words: Int32Array
    aspects: NDArray[np.integer]
    starts: Int64Array  # review i is starts[i] to starts[i + 1]

    def documents(self, rows: Int64Array, shape: tuple[int, int]) -> Documents:
        """Count the given reviews' words by aspect. `shape` is (aspects, words)."""
        aspects, words = shape
        lengths = self.starts[rows + 1] - self.starts[rows]
        tokens = ranges(self.starts[rows], lengths)
        parts = (aspects * np.arange(len(rows))).repeat(lengths) + self.aspects[tokens]
        cells = (parts.astype(np.int32), self.words[tokens])
        counts = csr_array((np.ones(len(tokens)), cells), shape=(len(rows) * aspects, words))
        return Documents(counts, aspects)


def fit_reviews(
    mentions: Mentions,
    ratings: NDArray[np.floating],
    shape: tuple[int, int],
    scale: Scale,
    seed: int = 0,
) -> Regression:
    """Learn from the reviews, or from a sample if they are many. `shape` is (aspects, words)."""
    lengths = np.diff(mentions.starts)
    # Reviews with no text come last: they teach only the mean rating.
    rows = np.random.default_rng(seed).permutation(len(ratings))
    rows = rows[np.argsort(lengths[rows] == 0, kind="stable")][:_MOST_REVIEWS]
    rows = np.sort(rows[starts_of(lengths[rows])[:-1] < _MOST_TOKENS])
    overall = ratings[rows].astype(np.float64)
    return fit(mentions.documents(rows, shape), overall, _SETTINGS._replace(seed=seed), scale=scale)


def rate_review(
    model: Regression, words: Int32Array, aspects: NDArray[np.integer], rating: float | None = None
) -> Prediction:
    """Rate one review by a model from `fit_reviews`, in time that follows only its length."""
    regrouping = model.reading.regrouping
    shares = regrouping * model.affinities[:, words]
    shares[aspects, np.arange(len(words))] += 1 - regrouping
    averaging = Averaging(shares.sum(axis=1)[None], model.reading)
    scores = averaging.scores(np.vecdot(shares, model.lexicon.weights[:, words])[None])
    overall = None if rating is None else np.array([rating], np.float64)
    return model.conclude(model.ratings(scores), averaging.emphasis, overall)
