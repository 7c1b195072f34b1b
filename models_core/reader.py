"""Everything that a model has learned about language, for reading new reviews."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Float64Array, Int32Array, Int64Array, UInt8Array
from models_core.aspects.impact import Impact
from models_core.aspects.membership import Topics
from models_core.aspects.passages import Passages
from models_core.aspects.polarity import Polarity
from models_core.aspects.standing import Calibration
from models_core.jmars.folding import draw_outcomes
from models_core.jmars.language import FrozenLanguage
from models_core.lrr.model import Regression
from models_core.text.corpus import Vocabulary


class Reader(NamedTuple):
    """It is frozen: folding reviews in leaves it as it is."""

    vocabulary: Vocabulary
    language: FrozenLanguage
    by_clause: bool  # whether the sampler gives a clause's words one aspect and sentiment
    word_kinds: UInt8Array  # by (word, sentiment, aspect)
    topics: Topics
    impact: Impact
    polarity: Polarity
    calibration: Calibration
    lrr: Regression
    usual_weights: Float64Array  # of the aspects, in the average review

    def read(self, texts: Sequence[str]) -> Passages:
        """Find each clause's aspects and tone."""
        corpus = self.vocabulary.encode(texts)
        return Passages(corpus, self.topics.memberships(corpus), self.impact, self.polarity)

    def draw(self, passages: Passages, items: Int32Array) -> UInt8Array:
        """Sample the language model behind each word."""
        tones = passages.polarities if self.by_clause else None
        return draw_outcomes(self.language, passages.corpus, items, tones)


def review_weights(
    lrr: Regression,
    passages: Passages,
    rows: Int64Array,
    ratings: Float32Array,
    usual: Float64Array,
) -> Float64Array:
    """Return the weights of the aspects in some of the reviews, given all their stars."""
    documents = passages.words_by_aspect().documents(rows, lrr.affinities.shape)
    found = lrr.predict(documents, ratings[rows].astype(np.float64)).weights
    return heed_attention(found, passages.attention[rows], usual)


def heed_attention(
    weights: Float64Array, attention: Float32Array, usual: Float64Array
) -> Float64Array:
    """Tilt LRR's weights, which one short review hardly moves, toward what the review dwells on."""
    tilted = weights * (attention + usual)
    return np.asarray(tilted / tilted.sum(axis=1, keepdims=True))
