"""Which words name something that reviewers pass judgement on."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float64Array
from models_core.aspects.discovery.excerpt import Excerpt
from models_core.aspects.discovery.foreign import judged_by_position
from models_core.text.english import NEGATED, WordClass

_CLEAR_OPINION = 0.2  # of a word's valence, or of its lean
_PRIOR_USES = 5
_MOST_NOUNS, _LEAST_VERDICTS = 70, 0.5
_MOST_CLUMPING = 3.5  # "beach" has 2.6 among hotels, and "thriller" 5 among films
# Nouns that take an opinion without saying what it is about: "a great job", "the result is dull".
_EMPTY_NOUNS = """amount area beginning bit choice combination day deal difference effort element
    end example experience fact idea impression issue item job kind latter level life line lot
    moment night note number option part people piece place point problem product purchase question
    reason rest result review selection sense side situation sort stuff system time touch type use
    version way week work world year"""


class Judged(NamedTuple):
    """How reviewers use each word."""

    verdicts: Float64Array  # how often it is judged; 0 for a word that cannot name an aspect
    excluded: BoolArray  # it belongs to no aspect: it names some items, all of them, or nothing


def find_judged(excerpt: Excerpt) -> Judged:
    """Score each word as the subject of opinions."""
    verdicts, excluded = (_by_grammar if excerpt.is_english else judged_by_position)(excerpt)
    excluded |= (excerpt.clumping > _MOST_CLUMPING) | ~excerpt.content
    excluded[: len(excerpt.vocabulary)] |= [w.startswith(NEGATED) for w in excerpt.vocabulary.words]
    # Of two words that are judged as often, prefer the one that is used for little else.
    verdicts *= np.sqrt(verdicts / (excerpt.uses + _PRIOR_USES))
    verdicts[excluded | (verdicts < _LEAST_VERDICTS)] = 0
    verdicts[np.argsort(-verdicts, kind="stable")[_MOST_NOUNS:]] = 0
    return Judged(verdicts, excluded)


def _by_grammar(excerpt: Excerpt) -> tuple[Float64Array, BoolArray]:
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
    definiteness = (the + 1) / (the + my + a + 1)
    as_subject = excerpt.count(subjects)
    as_head = excerpt.count(opinion[before] & heads) * definiteness / 2
    # "Rich chocolate" is a note that a beer has, unless people also write "the chocolate is".
    usual = as_subject.sum() / max(as_head.sum(), 1)
    as_head *= np.minimum(1, (as_subject + 1) / (usual * as_head + 1))
    unlisted = (kinds == WordClass.OTHER) | (kinds == WordClass.VERB)  # "mouthfeel", "acting"
    nominal = noun | (unlisted & (the + a > excerpt.uses / 10))
    nominal |= np.minimum(the, as_subject) > excerpt.uses / 5  # "the treble"
    excluded = empty | _names_the_item(the, this) | (my > the + 1)
    return (as_subject + as_head) * nominal, excluded


def _names_the_item(the: Float64Array, this: Float64Array) -> BoolArray:
    """Reviewers write "this hotel", but "the staff". The commonest such nouns need less proof."""
    most = np.where(this > this.sum() / 30, 0.1, 0.15)
    return this > most * (the + this) + 1
