"""How likely the published model finds the words of unseen reviews (Eq. 17)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array, Int32Array, Int64Array, UInt8Array
from models_core.compiled import kernel
from models_core.jmars.draws import Expectations
from models_core.jmars.language import (
    ASPECT,
    ASPECT_SENTIMENT,
    BACKGROUND,
    ITEM,
    KINDS,
    SENTIMENT,
    FrozenLanguage,
    Layout,
)
from models_core.ranking.matrices import Sparse
from models_core.text.corpus import Corpus

_SWEEPS, _BURN_IN = 50, 10  # section 5.2 gives the first


class WordLikelihoods(NamedTuple):
    """The five terms of Eq. 17, before the switch π weighs them."""

    by_kind: Float32Array  # (tokens, kinds): p(w | y)
    review_starts: Int64Array

    def with_switch(self, switch: Float32Array) -> Float32Array:
        """Return each word's log p(w), under one π for all reviews."""
        return np.asarray(np.log(self.by_kind @ switch), np.float32)

    def with_own_switch(self, prior: Float32Array, rng: np.random.Generator) -> Float32Array:
        """Return each word's log p(w), with π estimated from the very words, as the paper does."""
        switches = _sample_switches(self.by_kind, self.review_starts, prior, rng)
        of_words = switches.repeat(np.diff(self.review_starts), axis=0)
        return np.asarray(np.log(np.vecdot(self.by_kind, of_words)), np.float32)


def kind_shares(language: FrozenLanguage, outcomes: UInt8Array) -> Float32Array:
    """Return the share of the training words that is of each kind."""
    counts = np.bincount(language.layout.kinds[outcomes], minlength=KINDS) + language.switch
    return np.asarray(counts / counts.sum(), np.float32)


def count_item_words(
    language: FrozenLanguage, corpus: Corpus, items: Int32Array, outcomes: UInt8Array
) -> Sparse:
    """Count the words that were drawn from each item's own model, as (items, words)."""
    own = outcomes == language.layout.item
    cells = items.repeat(np.diff(corpus.token_starts))[own], corpus.words[own]
    shape = (int(items.max()) + 1, len(language.smoothed))
    return csr_array((np.ones(own.sum(), np.float32), cells), shape=shape)


def word_likelihoods(
    language: FrozenLanguage,
    item_words: Sparse,
    corpus: Corpus,
    items: Int32Array,
    expected: Expectations,
) -> WordLikelihoods:
    """Work out p(w | y) for each word of some reviews. `items` are rows of `item_words`."""
    layout, words, starts = language.layout, corpus.words, corpus.token_starts
    by_kind = np.zeros((len(words), KINDS), np.float32)
    _mix(language.smoothed / language.totals, layout, words, starts, expected, by_kind)
    if len(words):
        items = items.repeat(np.diff(starts))
        counts = item_words[items, words] + language.smoothed[words, layout.item]
        by_kind[:, ITEM] = counts / (item_words.sum(axis=1)[items] + language.totals[layout.item])
    return WordLikelihoods(by_kind, starts)


@kernel
def _mix(
    models: Float32Array,
    layout: Layout,
    words: Int32Array,
    starts: Int64Array,
    expected: Expectations,
    by_kind: Float32Array,
) -> None:
    """Fill in the four kinds that all items share."""
    for review in range(len(starts) - 1):
        for token in range(starts[review], starts[review + 1]):
            chances, terms = models[words[token]], by_kind[token]
            praise = expected.general_praise[review]
            terms[BACKGROUND] = chances[layout.background]
            terms[SENTIMENT] = (1 - praise) * chances[layout.general]
            terms[SENTIMENT] += praise * chances[layout.general + 1]
            for aspect in range(layout.aspects):
                weight, praise = expected.weights[review, aspect], expected.praise[review, aspect]
                opinion = (1 - praise) * chances[aspect] + praise * chances[layout.aspects + aspect]
                terms[ASPECT_SENTIMENT] += weight * opinion
                terms[ASPECT] += weight * chances[layout.topics + aspect]


@kernel
def _sample_switches(
    by_kind: Float32Array, starts: Int64Array, prior: Float32Array, rng: np.random.Generator
) -> Float32Array:
    """Return each review's posterior mean of π, by collapsed Gibbs sampling of its words' y."""
    switches = np.zeros((len(starts) - 1, KINDS), np.float32)
    kinds, sums = np.zeros(len(by_kind), np.uint8), np.empty(KINDS)
    for review in range(len(switches)):
        counts = prior.astype(np.float64)
        counts[0] += starts[review + 1] - starts[review]
        for sweep in range(_SWEEPS):
            for token in range(starts[review], starts[review + 1]):
                counts[kinds[token]] -= 1
                running = 0.0
                for kind in range(KINDS):
                    running += counts[kind] * by_kind[token, kind]
                    sums[kind] = running
                target, drawn = running * rng.random(), 0
                for kind in range(KINDS - 1):
                    drawn += sums[kind] <= target
                kinds[token] = drawn
                counts[drawn] += 1
            if sweep >= _BURN_IN:
                for kind in range(KINDS):
                    switches[review, kind] += counts[kind]
        switches[review] /= switches[review].sum()
    return switches
