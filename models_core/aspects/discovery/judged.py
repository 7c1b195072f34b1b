"""Which words name something that reviewers pass judgement on."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float64Array
from models_core.aspects.discovery.excerpt import Excerpt
from models_core.text.english import NEGATED, WordClass

_CLEAR_OPINION = 0.2  # of a word's valence, or of its lean
_PRIOR_USES = 5
_MOST_CLUMPING = 3.5
# Nouns that take an opinion without saying what it is about: "a great job", "the result is dull".
_EMPTY_NOUNS = """amount area beginning bit choice combination day deal difference effort element end
    example experience fact idea impression issue item job kind level life line lot moment night
    note number option part people piece place point problem product purchase question reason rest
    result review selection sense side situation sort stuff system time touch type use version way
    week work world year"""


class Judged(NamedTuple):
    """What the company that each word keeps says of it."""

    verdicts: Float64Array  # how often it is judged; 0 for a word that cannot name an aspect
    excluded: BoolArray  # it belongs to no aspect: it names some items, all of them, or nothing


def find_judged(excerpt: Excerpt) -> Judged:
    """Score each word as the subject of opinions."""
    verdicts, excluded = _by_grammar(excerpt)
    excluded |= (excerpt.clumping > _MOST_CLUMPING) | ~excerpt.content
    excluded[: len(excerpt.vocabulary)] |= np.char.startswith(excerpt.vocabulary.words, NEGATED)
    # Of two words that are judged as often, prefer the one that is used for little else.
    verdicts *= np.sqrt(verdicts / (excerpt.uses + _PRIOR_USES))
    return Judged(verdicts * ~excluded, excluded)


def _by_grammar(excerpt: Excerpt) -> Judged:
    """Count the phrases "the staff were (very) rude" and "rude staff"."""
    kinds = excerpt.padded(excerpt.vocabulary.kinds)
    noun, adjective = kinds == WordClass.NOUN, kinds == WordClass.ADJECTIVE
    filler = ~excerpt.content | (kinds == WordClass.ADVERB)
    strength = np.maximum(abs(excerpt.padded(excerpt.vocabulary.valences)), abs(excerpt.lean))
    opinion = adjective & (strength > _CLEAR_OPINION)
    empty = excerpt.among(_EMPTY_NOUNS)

    before, after, second = excerpt.beside(-1), excerpt.beside(1), excerpt.beside(2)
    described = adjective[second] | (filler[second] & adjective[excerpt.beside(3)])
    subjects = excerpt.among("is was are were")[after] & described
    subjects |= empty[after] & np.roll(subjects, -1)  # "battery life is poor" judges the battery
    heads = (empty | ~noun)[after]

    determiners = np.where((noun | adjective)[before], excerpt.beside(-2), before)
    the, this, my, a = (
        excerpt.count(excerpt.among(words)[determiners] & heads)
        for words in ("the its their", "this these", "my our your", "a an")
    )
    # "A fine thriller" says what the item is, and "the fine acting" what it has.
    definiteness = the / (the + my + a + _PRIOR_USES)
    verdicts = excerpt.count(subjects) + excerpt.count(opinion[before] & heads) * definiteness / 2
    nominal = noun | (~adjective & ~filler & (the > excerpt.uses / 5))  # "the acting"
    return Judged(verdicts * nominal, empty | _names_the_item(the, this) | (my > the + 1))


def _names_the_item(the: Float64Array, this: Float64Array) -> BoolArray:
    """Reviewers write "this hotel", but "the staff". The commonest such nouns need less proof."""
    most = np.where(this > this.sum() / 30, 0.1, 0.15)
    return this > most * (the + this) + 1
