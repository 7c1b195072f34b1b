"""Which aspects each clause is about, once the language models are frozen.

With φ fixed, the posterior that the sampler would draw from can be worked out exactly. A review's
clauses form a chain in which each tends to keep the aspect of the one before.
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

_STAYING = (0.5, 0.15)  # the chance of keeping the aspect, within a sentence and into the next
_SMOOTHING = 2.0  # uses of each word, spread over the topics, so that a rare word decides little
_FLOOR = 1e-15  # keeps products clear of subnormal numbers, which are slow
_SEED_MEMBERSHIP = 0.7  # "a clean room" is about both, though the chain gives a clause one topic


class Topics(NamedTuple):
    """The sampler's aspects. The first are the model's own, and the rest make up `other`."""

    chances: Float32Array  # (words, topics): of the word, in a clause about the topic
    shares: Float32Array  # of the clauses
    seed_of_word: Int32Array  # the aspect, or -1
    aspects: int  # those that are told apart, `other` included
    staying: Float32Array

    def memberships(self, corpus: Corpus) -> Float32Array:
        """Return how far each clause is about each aspect, from 0 to 1."""
        found = np.zeros((len(corpus.clause_spans), self.aspects), np.float32)
        shards = even_shards(corpus.token_starts, smallest=100_000)
        in_parallel(lambda texts: _infer(self, corpus, texts, found), shards)
        return found

    def log_likelihood(self, corpus: Corpus) -> float:
        """Return the mean log chance of a word, taking clauses one by one."""
        shape = (len(corpus.clause_spans), len(self.chances))
        ones = np.ones(len(corpus.words), np.float32)
        clauses = csr_array((ones, corpus.words, corpus.clause_starts), shape)
        by_topic = clauses @ np.log(self.chances + _FLOOR)
        return float(
            scipy.special.logsumexp(by_topic, axis=1, b=self.shares).sum() / max(len(ones), 1)
        )


def topics_of(
    language: FrozenLanguage, seed_of_word: Int32Array, aspects: int, *, chained: bool
) -> Topics:
    """Sum the switch and the sentiment out of Eq. 13."""
    pooled = language.pooled()
    own = language.by_aspect(pooled).sum(axis=1)
    shared = pooled[:, language.layout.general :].sum(axis=1, keepdims=True)
    sizes = own.sum(axis=0, dtype=np.float64) + 1
    shares = sizes / sizes.sum()
    chances = (shared + own / shares + _SMOOTHING) / (pooled.sum() + _SMOOTHING * len(pooled))
    staying = np.array(_STAYING, np.float32) * np.float32(chained)
    padding = (0, padded(len(shares)) - len(shares))
    chances = np.pad(chances.astype(np.float32), ((0, 0), padding))
    return Topics(
        chances, np.pad(shares.astype(np.float32), padding), seed_of_word, aspects, staying
    )


@kernel
def _infer(topics: Topics, corpus: Corpus, texts: tuple[int, int], found: Float32Array) -> None:
    """Run the forward-backward algorithm over each text."""
    longest = 0
    for text in range(*texts):
        longest = max(longest, corpus.text_starts[text + 1] - corpus.text_starts[text])
    fits = np.empty((longest, len(topics.shares)), np.float32)
    beliefs = np.empty((longest + 1, len(topics.shares)), np.float32)
    backward = np.empty((1, len(topics.shares)), np.float32)
    beliefs[0] = topics.shares
    for text in range(*texts):
        first, last = corpus.text_starts[text], corpus.text_starts[text + 1]
        for clause in range(first, last):
            _fit_words(topics, corpus, clause, fits, clause - first)
            _step_forward(topics, corpus.opens_sentence[clause], fits, beliefs, clause - first)
        backward[:] = 1
        for clause in range(last - 1, first - 1, -1):
            _multiply(beliefs, clause - first + 1, backward, 0)
            for topic in range(len(topics.shares)):
                found[clause, min(topic, topics.aspects - 1)] += beliefs[clause - first + 1, topic]
            _heed_seeds(topics, corpus, clause, found)
            _multiply(backward, 0, fits, clause - first)
            _step_backward(topics, corpus.opens_sentence[clause], backward)


@hot
def _multiply(rows: Float32Array, row: int, factors: Float32Array, factor_row: int) -> None:
    """Multiply one row by another, and scale it to sum to 1."""
    mass = spread(0.0)
    for at in range(0, rows.shape[1], LANES):
        mass += load(rows, (row, at)) * load(factors, (factor_row, at))
    share = np.float32(1) / total(mass)
    for at in range(0, rows.shape[1], LANES):
        product = load(rows, (row, at)) * load(factors, (factor_row, at)) * share
        store(rows, (row, at), product + _FLOOR)


@hot
def _fit_words(topics: Topics, corpus: Corpus, clause: int, fits: Float32Array, row: int) -> None:
    for at in range(0, fits.shape[1], LANES):
        store(fits, (row, at), spread(1.0))
    for token in range(corpus.clause_starts[clause], corpus.clause_starts[clause + 1]):
        _multiply(fits, row, topics.chances, corpus.words[token])


@hot
def _step_forward(
    topics: Topics, opens: bool, fits: Float32Array, beliefs: Float32Array, row: int
) -> None:
    staying = topics.staying[1 if opens else 0]
    for at in range(0, fits.shape[1], LANES):
        shares = load(topics.shares, at)
        store(beliefs, (row + 1, at), shares + (load(beliefs, (row, at)) - shares) * staying)
    _multiply(beliefs, row + 1, fits, row)


@hot
def _step_backward(topics: Topics, opens: bool, backward: Float32Array) -> None:
    staying, fresh = topics.staying[1 if opens else 0], spread(0.0)
    for at in range(0, backward.shape[1], LANES):
        fresh += load(topics.shares, at) * load(backward, (0, at))
    leaving = (1 - staying) * total(fresh)
    for at in range(0, backward.shape[1], LANES):
        store(backward, (0, at), load(backward, (0, at)) * staying + leaving)


@hot
def _heed_seeds(topics: Topics, corpus: Corpus, clause: int, found: Float32Array) -> None:
    for token in range(corpus.clause_starts[clause], corpus.clause_starts[clause + 1]):
        aspect = topics.seed_of_word[corpus.words[token]]
        if aspect >= 0:
            found[clause, aspect] = max(found[clause, aspect], _SEED_MEMBERSHIP)
