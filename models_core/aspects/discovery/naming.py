"""A readable name for a group of nouns."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import Float64Array
from models_core.aspects.discovery.excerpt import Excerpt
from models_core.text.english import WordClass, read_form

_COMPOUND_SHARE = 0.4  # of a noun's uses
_RIVAL_SHARE = 0.7  # of the first noun's verdicts


def name_of(excerpt: Excerpt, nouns: Sequence[int], verdicts: Float64Array) -> str:
    """Name an aspect for its most judged noun, or for two that rank alike: "pool and beach"."""
    rivals = [noun for noun in nouns[:2] if verdicts[noun] >= _RIVAL_SHARE * verdicts[nouns[0]]]
    return " and ".join(dict.fromkeys(_phrase(excerpt, noun) for noun in rivals))


def _phrase(excerpt: Excerpt, noun: int) -> str:
    """Write a noun as reviewers do: "articles", "battery life", "front desk"."""
    vocabulary, uses = excerpt.vocabulary, excerpt.tokens == noun
    before, after = (
        np.bincount(excerpt.beside(offset)[uses], minlength=excerpt.edge + 1) for offset in (-1, 1)
    )
    word = vocabulary.words[noun]
    nouns = excerpt.padded(vocabulary.kinds) == WordClass.NOUN
    first, last = int((before * nouns).argmax()), int((after * nouns).argmax())
    if nouns[last] and after[last] >= _COMPOUND_SHARE * uses.sum():
        return f"{word} {vocabulary.words[last]}"
    if after @ excerpt.among("are were") > after @ excerpt.among("is was"):
        plurals = (f"{word}s", f"{word}es", f"{word[:-1]}ies")
        word = next((plural for plural in plurals if read_form(plural).word == word), word)
    if nouns[first] and before[first] >= _COMPOUND_SHARE * uses.sum():
        return f"{vocabulary.words[first]} {word}"
    return word
