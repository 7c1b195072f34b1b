"""A fitted regression, and what it says of a document."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float64Array
from models_core.lrr.aspect_weights import Stopping, WeightLoss, WeightPrior, softmax
from models_core.lrr.documents import Documents
from models_core.lrr.links import LINKS
from models_core.lrr.reading import Evidence, Reading, affinities_of
from models_core.lrr.smoothing import Smoother
from models_core.lrr.word_weights import Lexicon
from models_core.reviews import Scale

STARS = Scale(1.0, 5.0)
"""Every scale is mapped to this one, which suits each link and gives the priors one meaning."""

WEIGHT_STOPPING = Stopping(steps=500, tolerance=1e-3)


class Prediction(NamedTuple):
    """A row for each document, and a column for each aspect."""

    ratings: Float64Array  # S, on the site's scale
    weights: Float64Array  # alpha; each row sums to 1

    @property
    def overall(self) -> Float64Array:
        """The overall ratings that the aspects add up to."""
        overall: Float64Array = np.vecdot(self.ratings, self.weights)
        return overall


class Regression(NamedTuple):
    """Everything that LRR learns."""

    lexicon: Lexicon
    prior: WeightPrior
    reading: Reading
    affinities: Float64Array  # (aspects, words): each word's usual shares over the aspects
    scale: Scale
    smoother: Smoother | None = None

    def predict(self, documents: Documents, overall: Float64Array | None = None) -> Prediction:
        """Rate aspects from the text alone. Overall ratings (NaN for none) inform the weights."""
        self.check(documents)
        evidence = Evidence(documents, self.reading, self.affinities)
        ratings = self.ratings(evidence.scores(self.lexicon.weights))
        if self.smoother is not None:
            ratings = self.smoother.smooth(documents, ratings)
        return self.conclude(ratings, evidence.averaging.emphasis, overall)

    def opinion_words(self, documents: Documents, most: int) -> list[tuple[list[int], list[int]]]:
        """Return the words that do most to raise, and to lower, each aspect's own rating."""
        counts = documents.by_aspect()
        effects = self.lexicon.weights * np.sqrt(counts) * affinities_of(counts)

        def strongest(row: Float64Array) -> list[int]:
            return [int(word) for word in np.argsort(-row, kind="stable")[:most] if row[word] > 0]

        return [(strongest(row), strongest(-row)) for row in effects]

    def check(self, documents: Documents) -> None:
        """Refuse documents that are counted over other aspects or words than the model's."""
        aspects, words = self.lexicon.weights.shape
        if (documents.aspects, documents.words) != (aspects, words):
            raise ValueError(
                f"the model has {aspects} aspects and {words} words, "
                f"but the documents have {documents.aspects} and {documents.words}"
            )

    def ratings(self, scores: Float64Array) -> Float64Array:
        """Return the aspect ratings, in stars, that the words' scores give (Eq. 2)."""
        return LINKS[self.reading.link].rating(self.lexicon.intercepts + scores)

    def conclude(
        self, ratings: Float64Array, emphasis: Float64Array, overall: Float64Array | None
    ) -> Prediction:
        """Finish a prediction from the aspect ratings, in stars."""
        if overall is None:
            weights = softmax(self.prior.mean + emphasis)
        else:
            gaps = ratings - rescale(overall, self.scale, STARS)[:, None]
            gaps[np.isnan(overall)] = 0  # which leaves only the prior
            weights = WeightLoss(self.prior, gaps, emphasis).minimise(WEIGHT_STOPPING).weights
        ratings = rescale(ratings, STARS, self.scale)
        return Prediction(ratings.clip(*self.scale) if self.reading.clipped else ratings, weights)


def rescale(ratings: Float64Array, old: Scale, new: Scale) -> Float64Array:
    """Map ratings from one scale to another."""
    return new.low + (ratings - old.low) * ((new.high - new.low) / (old.high - old.low or 1))
