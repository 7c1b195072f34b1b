"""The language models of section 3.4, as counts of how often each word was drawn from each.

An *outcome* is one language model. With A aspects there are 3A + 4, in this order:

    A complaints | A praises | A topics | general complaint, general praise | background | item
"""

from typing import Literal, NamedTuple, get_args

import numpy as np

from models_core.arrays import Float32Array, UInt8Array
from models_core.lanes import padded

# The five kinds of word: the values of the switch y (Eq. 8).
KINDS = 5
BACKGROUND, SENTIMENT, ASPECT_SENTIMENT, ASPECT, ITEM = range(KINDS)
KindName = Literal["background", "sentiment", "aspect_sentiment", "aspect", "item"]
KIND_NAMES: tuple[KindName, ...] = get_args(KindName)
NEGATIVE, POSITIVE = range(2)


class Layout(NamedTuple):
    """Where each language model stands in a row of outcomes."""

    aspects: int
    topics: int  # the first of them. Aspect a with sentiment s is at s * aspects + a
    general: int  # plus s
    background: int
    item: int
    kinds: UInt8Array  # of each outcome, and of the padding after them


def layout_for(aspects: int) -> Layout:
    """Lay out the outcomes, padded so that a vector can be read from any aspect's place."""
    width = padded(max(3 * aspects + 4, 2 * aspects + padded(aspects)))
    kinds = np.full(width, BACKGROUND, np.uint8)
    kinds[: 2 * aspects] = ASPECT_SENTIMENT
    kinds[2 * aspects : 3 * aspects] = ASPECT
    kinds[3 * aspects : 3 * aspects + 4] = SENTIMENT, SENTIMENT, BACKGROUND, ITEM
    return Layout(aspects, 2 * aspects, 3 * aspects, 3 * aspects + 2, 3 * aspects + 3, kinds)


class WordPriors(NamedTuple):
    """The Dirichlet priors: η of each word in each language model, and γ of the switch."""

    words: Float32Array  # η: (words, outcomes)
    totals: Float32Array  # (outcomes,): η summed over words; 1 in the padding
    switch: Float32Array  # γ of each kind


def word_priors(by_word: Float32Array, switch: Float32Array) -> WordPriors:
    """Sum η up."""
    totals = by_word.sum(axis=0, dtype=np.float64).astype(np.float32)
    return WordPriors(by_word, np.where(totals > 0, totals, np.float32(1)), switch)


class LanguageModels(NamedTuple):
    """The C terms of Eq. 13, with their priors."""

    layout: Layout
    counts: Float32Array  # (words, outcomes): word-major, so a token reads one row
    priors: WordPriors

    def totals(self) -> Float32Array:
        """Return the sum of each column, with η."""
        return np.asarray(
            self.counts.sum(axis=0, dtype=np.float64) + self.priors.totals, np.float32
        )


class FrozenLanguage(NamedTuple):
    """The language models once training is over."""

    layout: Layout
    smoothed: Float32Array  # (words, outcomes): counts plus η. An item's own model starts from η
    totals: Float32Array  # of each column
    item_words: Float32Array  # how often each word was drawn from any item's model
    switch: Float32Array  # γ

    def pooled(self) -> Float32Array:
        """Return the smoothed counts, with all items' models pooled in the item column."""
        pooled = self.smoothed.copy()
        pooled[:, self.layout.item] += self.item_words
        return pooled

    def by_aspect(self, columns: Float32Array) -> Float32Array:
        """Split the last axis into (complaint | praise | topic, aspect), and drop the rest."""
        return columns[..., : self.layout.general].reshape(
            *columns.shape[:-1], 3, self.layout.aspects
        )


def freeze(models: LanguageModels, frequencies: Float32Array) -> FrozenLanguage:
    """Take the models as they stand. `frequencies` counts each word in the sampled reviews."""
    counts, priors = models.counts, models.priors
    item_words = frequencies - counts.sum(axis=1)
    return FrozenLanguage(
        models.layout, counts + priors.words, models.totals(), item_words, priors.switch
    )
