"""The language models as people read them: Tables 5 and 6, and the kind of each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, UInt8Array
from models_core.aspects.seeds import OTHER, Seed, aspect_id
from models_core.jmars.language import NEGATIVE, POSITIVE, FrozenLanguage
from models_core.text.corpus import Vocabulary

_LISTED = 12
_ONE_SIDED = 2.0  # times as likely in praise as in complaints, or the reverse
_TOPIC = 2  # after the two sentiments


class Aspect(NamedTuple):
    """Something that reviewers judge, and the words that they use for it."""

    id: str
    name: str
    topic_words: tuple[str, ...] = ()
    praise_words: tuple[str, ...] = ()
    complaint_words: tuple[str, ...] = ()
    seed_words: tuple[str, ...] = ()
    discovered: bool = False  # its seed words were found by the training, not given


class GeneralWords(NamedTuple):
    """The words that belong to no aspect."""

    background: tuple[str, ...]
    praise: tuple[str, ...]
    complaint: tuple[str, ...]


def general_words(language: FrozenLanguage, vocabulary: Vocabulary) -> GeneralWords:
    """List the likeliest words of φ_0 and φ_s."""
    layout = language.layout
    sides = _one_sided(language.smoothed[:, layout.general : layout.background])
    columns = (language.smoothed[:, layout.background], sides[:, POSITIVE], sides[:, NEGATIVE])
    return GeneralWords(*(_best(column, vocabulary) for column in columns))


def describe_aspects(
    language: FrozenLanguage, vocabulary: Vocabulary, seeds: Sequence[Seed], *, free_shown: bool
) -> list[Aspect]:
    """List each aspect's words. Free aspects are named after theirs, or else make up `other`."""
    counts = _merged(language, language.layout.aspects if free_shown else len(seeds) + 1)
    counts[:, :_TOPIC] = _one_sided(counts[:, :_TOPIC])
    # A word that every model uses says little about this one.
    scores = counts * np.sqrt(counts / language.pooled().sum(axis=1)[:, None, None])
    aspects: list[Aspect] = []
    for index in range(counts.shape[2]):
        topic, praise, complaint = (
            _best(scores[:, kind, index], vocabulary) for kind in (_TOPIC, POSITIVE, NEGATIVE)
        )
        if index < len(seeds):
            seed = seeds[index]
            aspects.append(Aspect(seed.id, seed.name, topic, praise, complaint, seed.words))
            continue
        name = ", ".join(topic[:2]) if free_shown else OTHER
        if free_shown and (len(topic) < 2 or name in {aspect.name for aspect in aspects}):
            name = f"aspect {index + 1}"
        aspects.append(Aspect(aspect_id(name.replace(",", "")), name, topic, praise, complaint))
    return aspects


def likeliest_kinds(language: FrozenLanguage, aspects: int) -> UInt8Array:
    """Return the likeliest switch of a word, by (word, sentiment, aspect) of its clause."""
    pooled, layout = language.pooled(), language.layout
    counts = _merged(language, aspects)
    sizes = counts.sum(axis=0) + 1
    # Within a clause, only its own aspect and sentiment compete with the general models.
    of_sentiment = counts[:, :_TOPIC] * (sizes[:_TOPIC].sum() / sizes[:_TOPIC])
    of_topic = counts[:, _TOPIC:] * (sizes[_TOPIC].sum() / sizes[_TOPIC])
    general = pooled[:, layout.general : layout.background]
    general = general * ((general.sum() + 1) / (general.sum(axis=0) + 1))
    chances = np.broadcast_arrays(
        pooled[:, layout.background, None, None],
        general[:, :, None],
        of_sentiment,
        of_topic,
        pooled[:, layout.item, None, None],
    )
    return np.asarray(np.argmax(chances, axis=0), np.uint8)


def _one_sided(counts: Float32Array) -> Float32Array:
    """Keep each word's count, by (word, sentiment, ...), only on a side that clearly favours it."""
    rates = counts / (counts.sum(axis=0) + 1)
    return np.where(rates > _ONE_SIDED * rates[:, ::-1], counts, 0)


def _merged(language: FrozenLanguage, aspects: int) -> Float32Array:
    """Return counts by (word, complaint | praise | topic, aspect); the last takes in the rest."""
    return np.add.reduceat(language.by_aspect(language.smoothed), np.arange(aspects), axis=2)


def _best(scores: Float32Array, vocabulary: Vocabulary) -> tuple[str, ...]:
    best = np.argsort(-scores, kind="stable")[:_LISTED]
    return tuple(vocabulary.words[word] for word in best if scores[word] > 0.5)
