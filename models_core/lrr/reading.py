"""How word counts become a score for each aspect: the beta_i . w_i of Eq. 2.

The manual divides each aspect's counts by their total. That trusts the segmenter blindly, and has
no answer for an aspect that is not mentioned. `Reading` generalises it, and stays linear in beta.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float64Array
from models_core.lrr.documents import Documents
from models_core.lrr.links import LinkName

_TINY = 1e-9  # in place of a length of zero, whose sum is zero too


class Reading(NamedTuple):
    """The part of the settings that a fitted model needs in order to predict."""

    link: LinkName = "linear"
    # The share of each word that counts under the aspects it usually has, not its sentence's:
    # "dirty" bears on cleanliness even in a sentence about the room.
    regrouping: float = 0.8
    # Each aspect is scored as if it also had some words of the document's average tone: this
    # many, and this share of an average aspect's length. So thin evidence gives the average.
    borrowed_words: float = 40.0
    borrowed_share: float = 0.2
    # How far an aspect's expected weight follows its length: at 1, in proportion.
    attention: float = 1.0
    clipped: bool = True  # whether predicted ratings are held within the scale


MANUAL_READING = Reading("exp", 0.0, 0.0, 0.0, 0.0, clipped=False)


class Averaging:
    """Turns sums of word weights into means, given each aspect's length: (documents, aspects)."""

    def __init__(self, lengths: Float64Array, reading: Reading) -> None:
        total = lengths.sum(axis=1, keepdims=True)
        borrowed = reading.borrowed_words + reading.borrowed_share * total / lengths.shape[1]
        self._lengths: Float64Array = np.maximum(lengths + borrowed, _TINY)
        self._lent: Float64Array = borrowed / np.maximum(total + reading.borrowed_words, _TINY)
        logs = np.log(self._lengths)
        self.emphasis: Float64Array = reading.attention * (logs - logs.mean(axis=1, keepdims=True))

    def scores(self, sums: Float64Array) -> Float64Array:
        """Average each aspect's own words with those that it borrows."""
        totals: Float64Array = sums.sum(axis=1, keepdims=True)
        return (sums + self._lent * totals) / self._lengths

    def gradient(self, slopes: Float64Array) -> Float64Array:
        """Carry a gradient in the scores back to the sums."""
        slopes = slopes / self._lengths
        totals: Float64Array = slopes.sum(axis=1, keepdims=True)
        return slopes + self._lent * totals


class Evidence:
    """Documents as a linear map from word weights (aspects, words) to scores."""

    def __init__(self, documents: Documents, reading: Reading, affinities: Float64Array) -> None:
        counts, aspects = documents
        row_aspects = np.tile(np.arange(aspects, dtype=np.int32), documents.size)
        columns = counts.indices + documents.words * row_aspects.repeat(np.diff(counts.indptr))
        self._segmented = csr_array(
            ((1 - reading.regrouping) * counts.data, columns, counts.indptr),
            shape=(counts.shape[0], aspects * documents.words),
        )
        self._whole = documents.by_document()
        self._regrouped = reading.regrouping * affinities
        self.word_counts = documents.by_aspect()
        self.averaging = Averaging(self._sums(np.ones_like(affinities)), reading)

    def scores(self, word_weights: Float64Array) -> Float64Array:
        """Score every aspect of every document."""
        return self.averaging.scores(self._sums(word_weights))

    def gradient(self, slopes: Float64Array) -> Float64Array:
        """Carry a gradient in the scores back to the word weights."""
        slopes = self.averaging.gradient(slopes)
        gradient: Float64Array = self._regrouped * np.asarray(self._whole.T @ slopes).T
        gradient += (self._segmented.T @ slopes.ravel()).reshape(gradient.shape)
        return gradient

    def _sums(self, word_weights: Float64Array) -> Float64Array:
        sums: Float64Array = np.asarray(self._whole @ (self._regrouped * word_weights).T)
        sums += (self._segmented @ word_weights.ravel()).reshape(sums.shape)
        return sums


def affinities_of(counts: Float64Array) -> Float64Array:
    """Return each word's shares over the aspects, from its counts (aspects, words) and one more."""
    shares: Float64Array = (counts + 1 / len(counts)) / (counts.sum(axis=0) + 1)
    return shares
