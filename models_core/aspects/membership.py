"""Which aspects each clause is about, once the language models are frozen.

With φ fixed, the posterior that the sampler would draw from can be worked out exactly.
"""

from typing import NamedTuple

import numpy as np
import scipy  # loads a submodule on first use, which serving never makes
from scipy.sparse import csr_array

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import even_shards, hot, in_parallel, kernel
from models_core.jmars.language import FrozenLanguage
from models_core.lanes import LANES, load, padded, spread, store, total
from models_core.text.corpus import Corpus

_SMOOTHING = 2.0  # uses of each word, spread over the topics, so that a rare word decides little
_FLOOR = 1e-15  # keeps products clear of subnormal numbers, which are slow
_SEED_MEMBERSHIP = 0.7  # "a clean room" is about both, though the sampler gives a clause one topic


class Topics(NamedTuple):
    """The sampler's aspects. The first are the model's own, and the rest make up `other`."""

    chances: Float32Array  # (words, topics): of the word, in a clause about the topic
    shares: Float32Array  # of the clauses
    seed_of_word: Int32Array  # the aspect, or -1
    aspects: int  # those that are told apart, `other` included

    def memberships(self, corpus: Corpus) -> Float32Array:
        """Return how far each clause is about each aspect, from 0 to 1."""
        found = np.zeros((len(corpus.clause_spans), self.aspects), np.float32)
        shards = even_shards(corpus.clause_starts, smallest=100_000)
        in_parallel(lambda clauses: _infer(self, corpus, clauses, found), shards)
        return found

    def log_likelihood(self, corpus: Corpus) -> float:
        """Return the mean log chance of a word."""
        shape = (len(corpus.clause_spans), len(self.chances))
        ones = np.ones(len(corpus.words), np.float32)
        clauses = csr_array((ones, corpus.words, corpus.clause_starts), shape)
        by_topic = clauses @ np.log(self.chances + _FLOOR)
        return float(
            scipy.special.logsumexp(by_topic, axis=1, b=self.shares).sum() / max(len(ones), 1)
        )


def topics_of(language: FrozenLanguage, seed_of_word: Int32Array, aspects: int) -> Topics:
    """Sum the switch and the sentiment out of Eq. 13."""
    pooled = language.pooled()
    own = language.by_aspect(pooled).sum(axis=1)
    shared = pooled[:, language.layout.general :].sum(axis=1, keepdims=True)
    sizes = own.sum(axis=0, dtype=np.float64) + 1
    shares = sizes / sizes.sum()
    chances = (shared + own / shares + _SMOOTHING) / (pooled.sum() + _SMOOTHING * len(pooled))
    padding = (0, padded(len(shares)) - len(shares))
    chances = np.pad(chances.astype(np.float32), ((0, 0), padding))
    return Topics(chances, np.pad(shares.astype(np.float32), padding), seed_of_word, aspects)


@kernel
def _infer(topics: Topics, corpus: Corpus, clauses: tuple[int, int], found: Float32Array) -> None:
    belief = np.empty_like(topics.shares)
    for clause in range(*clauses):
        start, end = corpus.clause_starts[clause], corpus.clause_starts[clause + 1]
        for at in range(0, len(belief), LANES):
            store(belief, at, load(topics.shares, at))
        for token in range(start, end):
            _heed_word(belief, topics.chances, corpus.words[token])
        for topic in range(len(belief)):
            found[clause, min(topic, topics.aspects - 1)] += belief[topic]
        for token in range(start, end):
            aspect = topics.seed_of_word[corpus.words[token]]
            if aspect >= 0:
                found[clause, aspect] = max(found[clause, aspect], _SEED_MEMBERSHIP)


@hot
def _heed_word(belief: Float32Array, chances: Float32Array, word: int) -> None:
    """Apply Bayes' rule."""
    mass = spread(0.0)
    for at in range(0, len(belief), LANES):
        mass += load(belief, at) * load(chances, (word, at))
    share = np.float32(1) / total(mass)
    for at in range(0, len(belief), LANES):
        store(belief, at, load(belief, at) * load(chances, (word, at)) * share + _FLOOR)
