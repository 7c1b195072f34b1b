"""The language models' priors (section 4.3), and where the chain starts."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array, UInt8Array
from models_core.jmars.language import (
    ASPECT,
    ASPECT_SENTIMENT,
    ITEM,
    SENTIMENT,
    LanguageModels,
    Layout,
    layout_for,
    word_priors,
)
from models_core.jmars.sampler import Documents
from models_core.text.corpus import Vocabulary
from models_core.text.english import WordClass

_LIKELY, _UNLIKELY = 0.01, 0.001  # η
_SWITCH = np.array([4.0, 2.0, 2.0, 4.0, 2.0], np.float32)  # γ, which the paper leaves open
_SEED_HOLD = 0.5  # a seed word's η in its own aspect, as a share of its count in the corpus
_FIRST_SHARE = 0.3  # of the words that nothing marks out, those that start in an aspect


def blank_language(
    vocabulary: Vocabulary, frequencies: Float32Array, aspects: int, seeds: Sequence[Int32Array]
) -> LanguageModels:
    """Return models with no counts. A seed word is barred from every aspect but its own."""
    layout = layout_for(aspects)
    of_sentiment = np.isin(layout.kinds, (SENTIMENT, ASPECT_SENTIMENT))
    eta = np.where(_describing(vocabulary)[:, None] == of_sentiment, _LIKELY, _UNLIKELY)
    eta[:, layout.item + 1 :] = 0
    for words in seeds:
        eta[words, : layout.background] = 0
    for aspect, words in enumerate(seeds):
        eta[words[:, None], [aspect, aspects + aspect]] = _LIKELY
        eta[words, layout.topics + aspect] = _LIKELY + _SEED_HOLD * frequencies[words]
    priors = word_priors(eta.astype(np.float32), _SWITCH)
    return LanguageModels(layout, np.zeros(eta.shape, np.float32), priors)


def first_outcomes(
    documents: Documents,
    praised: BoolArray,
    vocabulary: Vocabulary,
    layout: Layout,
    seeds: Sequence[Int32Array],
    rng: np.random.Generator,
) -> UInt8Array:
    """Give each segment a seed's aspect or a free one, and each word a kind by its class.

    `praised` is the first guess at each segment's sentiment.
    """
    words, lengths = documents.words, np.diff(documents.segment_starts)
    aspect_of_word = np.full(len(vocabulary), -1, np.int8)
    for aspect, seed_words in enumerate(seeds):
        aspect_of_word[seed_words] = aspect
    seeded = np.flatnonzero(aspect_of_word[words] >= 0)
    # Of a segment's seed words the rarest decides, and words are numbered commonest first.
    deciding = np.full(len(lengths), -1, np.int32)
    segments = np.searchsorted(documents.segment_starts, seeded, side="right") - 1
    np.maximum.at(deciding, segments, words[seeded])
    free = rng.integers(min(len(seeds), layout.aspects - 1), layout.aspects, len(lengths))
    aspects = (
        np.where(deciding >= 0, aspect_of_word[deciding], free).astype(np.uint8).repeat(lengths)
    )
    sentiments = praised.astype(np.uint8).repeat(lengths)

    kinds = np.where(_describing(vocabulary), SENTIMENT, ASPECT).astype(np.uint8)
    kinds[(vocabulary.kinds == WordClass.OTHER) & (vocabulary.valences == 0)] = ITEM
    kinds = kinds[words]
    specific = rng.random(len(words), np.float32) < _FIRST_SHARE
    outcomes = np.select(
        [kinds == ITEM, (kinds == SENTIMENT) & specific, kinds == SENTIMENT, specific],
        [
            np.uint8(layout.item),
            sentiments * layout.aspects + aspects,
            layout.general + sentiments,
            layout.topics + aspects,
        ],
        np.uint8(layout.background),
    )
    outcomes[seeded] = layout.topics + aspect_of_word[words[seeded]].astype(np.uint8)
    return outcomes


def _describing(vocabulary: Vocabulary) -> BoolArray:
    return np.isin(vocabulary.kinds, (WordClass.ADJECTIVE, WordClass.ADVERB, WordClass.VERB))
