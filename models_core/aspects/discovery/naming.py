"""A readable name for an aspect."""

import numpy as np

from models_core.aspects.discovery.excerpt import Excerpt
from models_core.text.english import WordClass, read_form

_COMPOUND_SHARE = 0.4  # of a noun's uses


def name_of(excerpt: Excerpt, noun: int) -> str:
    """Write a noun as reviewers do: "articles", "battery life", "front desk"."""
    words, uses = excerpt.vocabulary.words, excerpt.tokens == noun
    before, after = (
        np.bincount(excerpt.beside(offset)[uses], minlength=excerpt.edge + 1) for offset in (-1, 1)
    )
    name, space = words[noun], " "
    partners = excerpt.padded(excerpt.vocabulary.kinds) == WordClass.NOUN
    if len(name) == 1:  # a script without spaces, where each letter is a token
        partners, space = excerpt.content, ""
    elif not excerpt.is_english:
        return name

    # A partner must need the noun too, which rules out particles.
    least = _COMPOUND_SHARE * np.maximum(uses.sum(), excerpt.uses / 2)
    first, last = (counts * (partners & (counts >= least)) for counts in (before, after))
    if last.max() > first.max():
        return name + space + words[int(last.argmax())]
    if after @ excerpt.among("are were") > after @ excerpt.among("is was"):
        name = _plural(name)
    return words[int(first.argmax())] + space + name if first.any() else name


def _plural(word: str) -> str:
    spellings = (f"{word}s", f"{word}es", f"{word[:-1]}ies")
    return next((plural for plural in spellings if read_form(plural).word == word), word)
