"""Judged nouns in a language whose grammar is not known, from where words stand."""

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import BoolArray, Float64Array
from models_core.aspects.discovery.excerpt import Excerpt, concentration

_COMMONEST = 40  # words, among which are the language's main function words
_CLEAR_LEAN, _CLEAR_DEVIATIONS = 0.2, 2.5
_OPINION_REACH = 4  # tokens
_LEAST_TOPICALITY = 1.4  # 1 is chance
_LEAST_ARTICLE_SHARE = 0.03  # of all tokens, in a language that has articles


def judged_by_position(excerpt: Excerpt) -> tuple[Float64Array, BoolArray]:
    """Count each noun's uses before an opinion: a word that goes with high or low ratings.

    Also return the words that go with every topic alike.
    """
    lean = abs(excerpt.lean)
    opinion = (lean > _CLEAR_LEAN) & (lean * np.sqrt(excerpt.reach) > _CLEAR_DEVIATIONS)
    following = [excerpt.beside(offset) for offset in range(1, _OPINION_REACH + 1)]
    before, after = excerpt.beside(-1), following[0]

    def rarely(tokens: BoolArray, share: float = 0.1) -> BoolArray:
        return excerpt.count(tokens) < share * excerpt.uses

    # An article is a common word that leads into neither a pause nor a function word.
    unfinished = rarely(after == excerpt.edge)
    ranks, commonest = np.arange(excerpt.edge + 1), min(_COMMONEST, len(excerpt.vocabulary) // 6)
    functional = unfinished & (ranks < commonest)
    articles = functional & rarely((functional & (ranks < commonest / 2))[after], 0.05)
    # It opens clauses, though less often than a pronoun, unless it is the commonest of all.
    opening = before == excerpt.edge
    articles &= ~rarely(opening)
    articles &= rarely(opening, 0.3) | (ranks == articles.argmax())
    if excerpt.uses @ articles >= _LEAST_ARTICLE_SHARE * len(excerpt.tokens):
        subjects = articles[before]
        ending = (after == excerpt.edge) | functional[after]  # as an adjective would not
        nouns = ~rarely(subjects, 0.2) & ~rarely(ending, 0.45)
    else:  # first or second in a clause
        subjects, nouns = excerpt.beside(-2) == excerpt.edge, ~unfinished
    verdicts = excerpt.count(subjects & opinion[following].any(axis=0)) * (nouns & ~opinion)
    return verdicts, (_topicality(excerpt, commonest) < _LEAST_TOPICALITY) | (functional & ~nouns)


def _topicality(excerpt: Excerpt, commonest: int) -> Float64Array:
    """Say how particular the words are that stand near each word, but not next to it."""
    offsets = (-4, -3, -2, 2, 3, 4)
    near = np.concatenate([excerpt.beside(offset) for offset in offsets])
    telling = (near >= commonest) & excerpt.content[near]
    cells = (near[telling], np.tile(excerpt.tokens, len(offsets))[telling])
    size = excerpt.edge + 1
    return concentration(csr_array((np.ones(telling.sum(), np.float32), cells), (size, size)))
