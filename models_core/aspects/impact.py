"""How much each clause moves its review's stars.

A clause's impact is tanh of its weights, and the stars follow the balance of the clauses. Weights
take one pass of diagonal Kalman updates (as in AROW; Crammer et al., 2009), so a rare word moves
far and a well-known one hardly at all.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int64Array
from models_core.aspects.lexicon import (
    VARIANCE,
    WEIGHT,
    Beliefs,
    Lexicon,
    first_beliefs,
    list_features,
)
from models_core.compiled import kernel
from models_core.text.corpus import Corpus, Vocabulary
from models_core.text.english import WordClass

SILENCE = 1.0  # the balance counts this many neutral opinions, so a few words imply little
_REACH = 2.0  # standard deviations between a balanced review and one of pure praise
_NOISE = 0.5  # variance of the stars, given the text
_VALENCE_WEIGHT = 1.0
_PRIOR_VARIANCES = {WordClass.ADJECTIVE: 0.1, WordClass.ADVERB: 0.05, WordClass.VERB: 0.04}
_PRIOR_VARIANCE = 0.02  # of any other word, of a pair and of the balance point


class Impact(NamedTuple):
    """From words to stars."""

    lexicon: Lexicon
    balance_point: float  # the standardised rating of a review whose clauses cancel out

    def of_clauses(self, corpus: Corpus) -> Float32Array:
        """Return each clause's impact, from -1 to 1."""
        return np.tanh(self.lexicon.sums(corpus))

    def implied_ratings(self, corpus: Corpus, impacts: Float32Array) -> Float32Array:
        """Return the standardised rating that each text implies."""
        texts, count = corpus.clause_texts, len(corpus.text_starts) - 1
        spoken = np.bincount(texts, abs(impacts), count) + SILENCE
        balance = np.bincount(texts, impacts, count) / spoken
        return np.asarray(self.balance_point + _REACH * balance, np.float32)


class ImpactLearner:
    """Learns from reviews in any number of batches."""

    def __init__(self, vocabulary: Vocabulary, corpus: Corpus) -> None:
        self._corpus = corpus
        self._beliefs = first_beliefs(vocabulary, corpus, _VALENCE_WEIGHT, _PRIOR_VARIANCE)
        self._balance_point = np.array([0, _PRIOR_VARIANCE])
        for word_class, variance in _PRIOR_VARIANCES.items():
            self._beliefs.table[np.flatnonzero(vocabulary.kinds == word_class), VARIANCE] = variance

    def learn(self, rows: Int64Array, ratings: Float32Array) -> Impact:
        """Take in the given texts, in that order. `ratings` are standardised, and of every text."""
        corpus = self._corpus
        longest = 2 * int(np.diff(corpus.wording_starts[corpus.text_starts]).max())
        room = _Room(np.empty(longest, np.int64), np.empty(longest, np.float32))
        _learn(self._beliefs, self._balance_point, corpus, rows, ratings, room)
        return Impact(self._beliefs.lexicon(), float(self._balance_point[WEIGHT]))


class _Room(NamedTuple):
    """For each word and pair of one review: its row, and its clause's impact, then its slope."""

    features: Int64Array
    values: Float32Array


@kernel
def _learn(
    beliefs: Beliefs,
    balance_point: np.ndarray,
    corpus: Corpus,
    rows: Int64Array,
    ratings: Float32Array,
    room: _Room,
) -> None:
    table, (features, values) = beliefs.table, room
    for row in rows:
        used, net, spoken = 0, 0.0, SILENCE
        for clause in range(corpus.text_starts[row], corpus.text_starts[row + 1]):
            first, used, total = used, list_features(beliefs, corpus, clause, features, used), 0.0
            for at in range(first, used):
                total += table[features[at], WEIGHT]
            impact = np.tanh(total)
            for at in range(first, used):
                values[at] = impact
            net, spoken = net + impact, spoken + abs(impact)

        balance, doubt = net / spoken, _NOISE + balance_point[VARIANCE]
        for at in range(used):
            impact = values[at]
            values[at] = _REACH * (1 - impact * impact) * (1 - balance * np.sign(impact)) / spoken
            doubt += values[at] ** 2 * table[features[at], VARIANCE]
        error = (ratings[row] - balance_point[WEIGHT] - _REACH * balance) / doubt
        for at in range(used):
            gain = values[at] * table[features[at], VARIANCE]
            table[features[at], WEIGHT] += gain * error
            table[features[at], VARIANCE] -= gain * gain / doubt
        balance_point[WEIGHT] += balance_point[VARIANCE] * error
        balance_point[VARIANCE] -= balance_point[VARIANCE] ** 2 / doubt
