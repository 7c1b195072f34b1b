"""Reviews that have been read: the aspects and tone of each clause, and their sums by review."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array, UInt8Array
from models_core.aspects.impact import SILENCE, Impact
from models_core.aspects.polarity import Polarity
from models_core.jmars.objective import Tallies
from models_core.lanes import padded
from models_core.lrr.reviews import Mentions
from models_core.text.corpus import Corpus

ABOUT = 0.4  # the membership from which a clause is said to be about an aspect
_MOST_MENTIONS = 8.0  # a long review's clauses are not independent, and count as this many at most
_OTHER_ATTENTION = 0.25  # most of `other` is narration or a verdict on the whole, not a reason


@dataclass(frozen=True)
class Passages:
    """Arrays by review are (reviews, aspects)."""

    corpus: Corpus
    memberships: Float32Array  # (clauses, aspects)
    impact: Impact
    polarity: Polarity

    @cached_property
    def tones(self) -> Float32Array:
        """How warm each clause is, from -1 to 1: the mean of its two readings."""
        return (self.impacts + self.polarities) / 2

    @cached_property
    def impacts(self) -> Float32Array:
        """How each clause moves the stars."""
        return self.impact.of_clauses(self.corpus)

    @cached_property
    def polarities(self) -> Float32Array:
        """How surely each clause is praise (up to 1) or a complaint (down to -1)."""
        return self.polarity.of_clauses(self.corpus)

    @cached_property
    def implied_ratings(self) -> Float32Array:
        """The standardised rating that each review's text implies."""
        return self.impact.implied_ratings(self.corpus, self.impacts)

    @cached_property
    def mentions(self) -> Float32Array:
        """How many of each review's clauses are about each aspect, in expectation."""
        return self._sum(np.ones_like(self.tones), self.memberships)

    @cached_property
    def clear_mentions(self) -> Float32Array:
        """How many of them clearly are."""
        return self._sum(np.ones_like(self.tones), (self.memberships >= ABOUT).astype(np.float32))

    @cached_property
    def warmth(self) -> Float32Array:
        """The sum of those clauses' tones."""
        return self._sum(self.tones, self.memberships)

    @cached_property
    def strength(self) -> Float32Array:
        """The same sum, with complaints and praise both counting upward."""
        return self._sum(np.abs(self.tones), self.memberships)

    @cached_property
    def aspects_of_words(self) -> UInt8Array:
        """The main aspect of each word's clause."""
        main: UInt8Array = self.memberships.argmax(axis=1).astype(np.uint8)
        return main.repeat(np.diff(self.corpus.clause_starts))

    @cached_property
    def attention(self) -> Float32Array:
        """How much each review weighs each aspect, when the last of them is `other`."""
        attention: Float32Array = self.mentions / (
            1 + self.mentions.sum(axis=1, keepdims=True) / _MOST_MENTIONS
        )
        attention[:, -1] *= _OTHER_ATTENTION
        return attention

    def words_by_aspect(self) -> Mentions:
        """Return the reviews as LRR reads them."""
        return Mentions(self.corpus.words, self.aspects_of_words, self.corpus.token_starts)

    def tallies(self) -> Tallies:
        """Return the N terms of Eq. 14. All the opinions of a review count as one at most."""
        reviews, aspects = self.mentions.shape
        mentions, opinions, praise = np.zeros((3, reviews, padded(aspects)), np.float32)
        spoken = self.strength.sum(axis=1, keepdims=True) + np.float32(SILENCE)
        mentions[:, :aspects] = self.attention
        opinions[:, :aspects] = self.strength / spoken
        praise[:, :aspects] = (self.strength + self.warmth) / (2 * spoken)
        return Tallies(mentions, opinions, praise, *np.zeros((2, reviews), np.float32))

    def _sum(self, weights: Float32Array, rows: Float32Array) -> Float32Array:
        starts = self.corpus.text_starts
        shape = (len(starts) - 1, len(weights))
        return np.asarray(csr_array((weights, np.arange(len(weights)), starts), shape) @ rows)
