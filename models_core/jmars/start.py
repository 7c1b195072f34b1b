"""The language models' priors (section 4.3), and where the chain starts."""

import numpy as np

from models_core.arrays import BoolArray, UInt8Array
from models_core.jmars.anchors import UNSEEDED, Anchors
from models_core.jmars.language import (
    ASPECT,
    ASPECT_SENTIMENT,
    ITEM,
    SENTIMENT,
    LanguageModels,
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


def blank_language(vocabulary: Vocabulary, aspects: int, anchors: Anchors) -> LanguageModels:
    """Return models with no counts. An η of zero bars a word from a model."""
    layout = layout_for(aspects)
    of_sentiment = np.isin(layout.kinds, (SENTIMENT, ASPECT_SENTIMENT))
    eta = np.where(_describing(vocabulary)[:, None] == of_sentiment, _LIKELY, _UNLIKELY)
    eta[:, layout.item + 1 :] = 0
    seeds = np.flatnonzero(anchors.aspect_of_word != UNSEEDED)
    allowed = np.ones((len(vocabulary), aspects), np.bool_)
    allowed[seeds] = False
    allowed[:, : anchors.allowed.shape[1]] = anchors.allowed
    eta[:, : layout.general] *= np.tile(allowed, 3)
    eta[seeds, layout.general : layout.background] = 0
    own_topics = layout.topics + anchors.aspect_of_word[seeds]
    eta[seeds, own_topics] += _SEED_HOLD * anchors.frequencies[seeds]
    priors = word_priors(eta.astype(np.float32), _SWITCH)
    return LanguageModels(layout, np.zeros(eta.shape, np.float32), priors)


def first_outcomes(
    documents: Documents,
    praised: BoolArray,
    vocabulary: Vocabulary,
    models: LanguageModels,
    anchors: Anchors,
    rng: np.random.Generator,
) -> UInt8Array:
    """Give each segment a seed's aspect or a free one, and each word a kind by its class.

    `praised` is the first guess at each segment's sentiment.
    """
    layout, words, lengths = models.layout, documents.words, np.diff(documents.segment_starts)
    seeded = np.flatnonzero((anchors.aspect_of_word != UNSEEDED)[words])
    # Of a segment's seed words the rarest decides, and words are numbered commonest first.
    deciding = np.full(len(lengths), -1, np.int32)
    segments = np.searchsorted(documents.segment_starts, seeded, side="right") - 1
    np.maximum.at(deciding, segments, words[seeded])
    aspects = rng.integers(anchors.allowed.shape[1], layout.aspects, len(lengths), np.uint8)
    aspects[segments] = anchors.aspect_of_word[deciding[segments]]
    aspects, sentiments = aspects.repeat(lengths), praised.astype(np.uint8).repeat(lengths)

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
    outcomes[seeded] = layout.topics + anchors.aspect_of_word[words[seeded]]
    outcomes[models.priors.words[words, outcomes] == 0] = layout.background
    return outcomes


def _describing(vocabulary: Vocabulary) -> BoolArray:
    return np.isin(vocabulary.kinds, (WordClass.ADJECTIVE, WordClass.ADVERB, WordClass.VERB))
