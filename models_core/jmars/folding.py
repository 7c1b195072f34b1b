"""Gibbs sampling of new reviews' words, against the frozen language models."""

import numpy as np

from models_core.arrays import Float32Array, Int32Array, UInt8Array
from models_core.jmars.chain import count_outcomes, documents_of
from models_core.jmars.draws import Expectations
from models_core.jmars.language import FrozenLanguage, LanguageModels, WordPriors
from models_core.jmars.sampler import Sampler
from models_core.lanes import padded
from models_core.text.corpus import Corpus

_SWEEPS = 6


def draw_outcomes(
    language: FrozenLanguage, corpus: Corpus, items: Int32Array, tones: Float32Array | None
) -> UInt8Array:
    """Return each word's outcome. The same reviews always get the same draw.

    The trained counts stand in as η, over only the words that occur, so the time follows the
    reviews' length and not the vocabulary's.
    """
    layout, reviews = language.layout, len(items)
    known, words = np.unique(corpus.words, return_inverse=True)
    priors = WordPriors(language.smoothed[known], language.totals, language.switch)
    models = LanguageModels(layout, np.zeros_like(priors.words), priors)
    documents = documents_of(corpus._replace(words=words.astype(np.int32)), items, tones)
    outcomes = np.full(len(words), layout.background, np.uint8)
    count_outcomes(documents.words, outcomes, models)

    sizes = language.by_aspect(language.totals).sum(axis=0)
    weights = np.zeros((reviews, padded(layout.aspects)), np.float32)
    weights[:, : layout.aspects] = sizes / sizes.sum()
    expected = Expectations(weights, np.full_like(weights, 0.5), np.full(reviews, 0.5, np.float32))
    sampler = Sampler(documents, outcomes, models, np.random.default_rng(0))
    for _ in range(_SWEEPS):
        sampler.sweep(expected)
    return outcomes
