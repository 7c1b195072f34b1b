"""How warm each clause is, learned from nothing but the reviews' stars.

A clause's tone is tanh of the weights of its words and word pairs, and a review's stars follow the
balance of its clauses. Weights start from a lexicon and take one pass of diagonal Kalman updates
(as in AROW; Crammer et al., 2009), so a rare word moves far and a well-known one hardly at all.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int64Array
from models_core.compiled import even_shards, hot, in_parallel, kernel
from models_core.text.corpus import Corpus, Vocabulary
from models_core.text.english import WordClass

SILENCE = 1.0  # the balance counts this many neutral opinions, so a few words imply little
_REACH = 2.0  # standard deviations between a balanced review and one of pure praise
_NOISE = 0.5  # variance of the stars, given the text
_LEXICON_WEIGHT = 1.2
_PRIOR_VARIANCES = {WordClass.ADJECTIVE: 0.1, WordClass.ADVERB: 0.05, WordClass.VERB: 0.04}
_PRIOR_VARIANCE = 0.02  # of any other word, and of a pair
_MOST_PAIRS = 1 << 20  # pairs share this many weights, by a hash
_WEIGHT, _VARIANCE = range(2)


class Tone(NamedTuple):
    """A learned lexicon."""

    weights: Float32Array  # of each word, then of each hashed pair, and last the intercept
    words: int

    @property
    def balance_point(self) -> float:
        """The standardised rating of a review whose praise and complaints are even."""
        return float(self.weights[-1])

    def of_clauses(self, corpus: Corpus) -> Float32Array:
        """Return each clause's tone, from -1 to 1."""
        sums = np.empty(len(corpus.clause_spans), np.float32)
        shards = even_shards(corpus.wording_starts, smallest=100_000)
        in_parallel(lambda clauses: _sum_weights(self, corpus, clauses, sums), shards)
        return np.tanh(sums, out=sums)

    def implied_ratings(self, corpus: Corpus, tones: Float32Array) -> Float32Array:
        """Return the standardised rating that each text implies."""
        texts, count = corpus.clause_texts, len(corpus.text_starts) - 1
        balance = np.bincount(texts, tones, count) / (
            np.bincount(texts, abs(tones), count) + SILENCE
        )
        return np.asarray(self.balance_point + _REACH * balance, np.float32)


class ToneLearner:
    """Learns from reviews in any number of batches."""

    def __init__(self, vocabulary: Vocabulary, corpus: Corpus) -> None:
        self._corpus = corpus
        self._words = len(vocabulary.numbers)
        pairs = min(_MOST_PAIRS, 1 << len(corpus.wording).bit_length())
        self._beliefs = np.zeros((self._words + pairs + 1, 2), np.float32)
        self._beliefs[:, _VARIANCE] = _PRIOR_VARIANCE
        content = self._beliefs[: len(vocabulary)]
        content[:, _WEIGHT] = _LEXICON_WEIGHT * vocabulary.valences
        for word_class, variance in _PRIOR_VARIANCES.items():
            content[vocabulary.kinds == word_class, _VARIANCE] = variance

    def learn(self, rows: Int64Array, ratings: Float32Array) -> Tone:
        """Take in the given texts, in that order. `ratings` are standardised, and of every text."""
        _learn(self._beliefs, self._words, self._corpus, rows, ratings)
        return Tone(self._beliefs[:, _WEIGHT].copy(), self._words)


@hot
def _pair(before: int, word: int, words: int, size: int) -> int:
    mixed = np.uint64(before * words + word) * np.uint64(0x9E3779B97F4A7C15)
    return words + (np.int64(mixed >> np.uint64(40)) & (size - words - 2))  # type: ignore[return-value]


@kernel
def _sum_weights(tone: Tone, corpus: Corpus, clauses: tuple[int, int], sums: Float32Array) -> None:
    weights, words = tone
    for clause in range(*clauses):
        total, before = np.float32(0), words
        for word in corpus.wording[
            corpus.wording_starts[clause] : corpus.wording_starts[clause + 1]
        ]:
            total += weights[word] + weights[_pair(before, word, words, len(weights))]
            before = word
        sums[clause] = total


@kernel
def _learn(
    beliefs: Float32Array, words: int, corpus: Corpus, rows: Int64Array, ratings: Float32Array
) -> None:
    starts, wording = corpus.wording_starts, corpus.wording
    longest = most_clauses = 0
    for row in rows:
        first, last = corpus.text_starts[row], corpus.text_starts[row + 1]
        longest, most_clauses = (
            max(longest, starts[last] - starts[first]),
            max(most_clauses, last - first),
        )
    features = np.empty(2 * longest + 1, np.int64)
    slopes = np.empty(2 * longest + 1, np.float32)
    tones = np.empty(most_clauses, np.float32)

    for row in rows:
        first, last = corpus.text_starts[row], corpus.text_starts[row + 1]
        used, net, spoken = 0, 0.0, SILENCE
        for clause in range(first, last):
            total, before = 0.0, words
            for token in range(starts[clause], starts[clause + 1]):
                word, pair = wording[token], _pair(before, wording[token], words, len(beliefs))
                features[used], features[used + 1] = word, pair
                total += beliefs[word, _WEIGHT] + beliefs[pair, _WEIGHT]
                used, before = used + 2, word
            tones[clause - first] = tone = np.tanh(total)
            net, spoken = net + tone, spoken + abs(tone)

        at, balance = 0, net / spoken
        for clause in range(first, last):
            tone = tones[clause - first]
            slope = _REACH * (1 - tone * tone) * (1 - balance * np.sign(tone)) / spoken
            for _ in range(2 * (starts[clause + 1] - starts[clause])):
                slopes[at] = slope
                at += 1
        features[used], slopes[used] = len(beliefs) - 1, 1

        doubt = _NOISE
        for at in range(used + 1):
            doubt += slopes[at] ** 2 * beliefs[features[at], _VARIANCE]
        error = (ratings[row] - beliefs[-1, _WEIGHT] - _REACH * balance) / doubt
        for at in range(used + 1):
            gain = slopes[at] * beliefs[features[at], _VARIANCE]
            beliefs[features[at], _WEIGHT] += gain * error
            beliefs[features[at], _VARIANCE] -= gain * gain / doubt
