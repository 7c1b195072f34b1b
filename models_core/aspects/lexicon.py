"""Weights for words and for pairs of adjacent words, summed over a clause."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int64Array
from models_core.compiled import even_shards, hot, in_parallel, kernel
from models_core.text.corpus import Corpus, Vocabulary

WEIGHT, VARIANCE = range(2)
_MOST_PAIRS = 1 << 20  # pairs share this many weights, by a hash


class Lexicon(NamedTuple):
    """Function words count too: "too", "should" and "but" carry tone."""

    weights: Float32Array  # of each word, and then of each hashed pair
    words: int

    def sums(self, corpus: Corpus) -> Float32Array:
        """Return the sum of each clause's weights."""
        sums = np.empty(len(corpus.clause_spans), np.float32)
        shards = even_shards(corpus.wording_starts, smallest=100_000)
        in_parallel(lambda clauses: _sum_weights(self, corpus, clauses, sums), shards)
        return sums


class Beliefs(NamedTuple):
    """A lexicon while it is being learned: each weight beside its variance."""

    table: Float32Array
    words: int

    def lexicon(self) -> Lexicon:
        """Return the weights as they stand."""
        return Lexicon(self.table[:, WEIGHT].copy(), self.words)


def first_beliefs(vocabulary: Vocabulary, corpus: Corpus, valence: float, doubt: float) -> Beliefs:
    """Start each word at its known valence times `valence`, and each pair at zero."""
    words = len(vocabulary.numbers)
    table = np.zeros(
        (words + min(_MOST_PAIRS, 1 << len(corpus.wording).bit_length()), 2), np.float32
    )
    table[: len(vocabulary), WEIGHT] = valence * vocabulary.valences
    table[:, VARIANCE] = doubt
    return Beliefs(table, words)


@hot
def list_features(beliefs: Beliefs, corpus: Corpus, clause: int, into: Int64Array, at: int) -> int:
    """Write the rows of a clause's words and pairs from `at` on, and return where they end."""
    before = beliefs.words
    for token in range(corpus.wording_starts[clause], corpus.wording_starts[clause + 1]):
        word = corpus.wording[token]
        into[at], into[at + 1] = word, _pair(before, word, beliefs.words, len(beliefs.table))
        at, before = at + 2, word
    return at


@hot
def _pair(before: int, word: int, words: int, rows: int) -> np.int64:
    mixed = np.uint64(before * words + word) * np.uint64(0x9E3779B97F4A7C15)
    return words + (np.int64(mixed >> np.uint64(40)) & (rows - words - 1))


@kernel
def _sum_weights(
    lexicon: Lexicon, corpus: Corpus, clauses: tuple[int, int], sums: Float32Array
) -> None:
    weights, words = lexicon
    for clause in range(*clauses):
        total, before = np.float32(0), words
        for token in range(corpus.wording_starts[clause], corpus.wording_starts[clause + 1]):
            word = corpus.wording[token]
            total += weights[word] + weights[_pair(before, word, words, len(weights))]
            before = word
        sums[clause] = total
