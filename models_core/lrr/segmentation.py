"""Bootstrapped aspect segmentation (Wang, Lu and Zhai, 2010, section 4.1)."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from models_core.arrays import BoolArray, Float64Array, Int64Array
from models_core.aspects.seeds import Seed
from models_core.lrr.documents import Documents
from models_core.text.corpus import Corpus, Vocabulary
from models_core.text.english import NEGATED, read_form

_SIGNIFICANT = 10.83  # chi-square with one degree of freedom, at p = 0.001


class Bootstrapping(NamedTuple):
    """How keywords grow. All but the last setting are the paper's."""

    rounds: int = 10
    words_per_round: int = 5  # for each aspect
    rarest: int = 11  # a keyword must be in this many assigned sentences
    # A keyword must be this many times as common in the sentences of an aspect's seeds as in the
    # rest. Without it aspects drift: price, included, breakfast, buffet, sushi.
    anchoring: float = 3.0


class Segmentation(NamedTuple):
    """Which words and sentences belong to each aspect."""

    keywords: list[list[int]]  # of each aspect: its seeds, then the rest as they were found
    assigned: BoolArray  # (sentences, aspects)
    association: Float64Array  # (aspects, words): signed chi-square


class Sentences(NamedTuple):
    """A corpus's words, counted by sentence."""

    counts: csr_array[np.float64]
    texts: Int64Array  # the text that each sentence is in


def count_sentences(corpus: Corpus, words: int) -> Sentences:
    """Count each word in each sentence."""
    openers = np.flatnonzero(corpus.opens_sentence)
    starts = np.append(corpus.clause_starts[openers], len(corpus.words)).astype(np.int32)
    cells = (np.ones(len(corpus.words)), corpus.words.copy(), starts)
    counts = csr_array(cells, shape=(len(openers), words))
    counts.sum_duplicates()
    return Sentences(counts, corpus.clause_texts[openers])


def word_numbers(spellings: Collection[str], vocabulary: Vocabulary) -> list[int]:
    """Look words up, each with its negation: "not clean" is about cleanliness too."""
    words = [sign + read_form(spelling).word for spelling in spellings for sign in ("", NEGATED)]
    numbers = (vocabulary.numbers.get(word, len(vocabulary)) for word in dict.fromkeys(words))
    return [number for number in numbers if number < len(vocabulary)]


def seed_keywords(seeds: Sequence[Seed], vocabulary: Vocabulary) -> list[list[int]]:
    """Return the numbers of each aspect's seed words that the reviews use."""
    return [word_numbers(seed.words, vocabulary) for seed in seeds]


def segment(
    sentences: Sentences, seeds: Sequence[Sequence[int]], settings: Bootstrapping
) -> Segmentation:
    """Assign sentences by their keywords, and grow the keywords from the sentences, in turn."""
    keywords = [list(words) for words in seeds]
    by_word = sentences.counts.tocsc()
    present = (sentences.counts > 0).astype(np.float32).T
    hits = _hits(by_word, keywords)
    table = _tabulate(present, hits)

    # Rates are compared by cross-multiplying, since an aspect may have no sentence, or all of them.
    sizes = table.assigned.sum(axis=0)[:, None]
    elsewhere = present.sum(axis=1) - table.together
    anchored = table.together * (len(hits) - sizes) >= settings.anchoring * elsewhere * sizes

    for _ in range(settings.rounds):
        eligible = anchored & (table.with_word >= settings.rarest)
        found = _best_new(table.association * eligible, keywords, settings.words_per_round)
        if not any(found):
            break
        keywords = [old + new for old, new in zip(keywords, found, strict=True)]
        hits += _hits(by_word, found)
        table = _tabulate(present, hits)
    return Segmentation(keywords, table.assigned, table.association)


def chi_square(
    together: Float64Array, with_word: Float64Array, in_aspect: Int64Array, total: int
) -> Float64Array:
    """Score the 2 x 2 table of each aspect and word; negative where the word avoids the aspect.

    The arguments count sentences: (aspects, words), (words,), (aspects,), and all of them.
    """
    sizes = in_aspect[:, None].astype(np.float64)
    excess = total * together - sizes * with_word  # the table's determinant
    margins = sizes * (total - sizes) * with_word * (total - with_word)
    scores: Float64Array = total * excess * np.abs(excess) / np.maximum(margins, 1)
    return scores


def hreviews(sentences: Sentences, assigned: BoolArray, items: Int64Array, size: int) -> Documents:
    """Sum the assigned sentences by item and aspect. `items` holds the item of each text."""
    rows, aspects = np.nonzero(assigned)
    parts = items[sentences.texts[rows]] * assigned.shape[1] + aspects
    members = (np.ones(len(rows)), (parts.astype(np.int32), rows.astype(np.int32)))
    summing = csr_array(members, shape=(size * assigned.shape[1], len(assigned)))
    return Documents(summing @ sentences.counts, assigned.shape[1])


def telling_words(segmentation: Segmentation, most: int) -> Int64Array:
    """Return the words that are most tied to some aspect, the strongest first."""
    strengths = segmentation.association.max(axis=0)
    return np.argsort(-strengths, kind="stable")[:most]


class _Table(NamedTuple):
    """Assigned sentences, and how words fall among them."""

    assigned: BoolArray
    together: Float64Array
    with_word: Float64Array
    association: Float64Array


def _hits(by_word: csc_array[np.float64], keywords: list[list[int]]) -> Float64Array:
    """Count each aspect's keywords in each sentence."""
    return np.array([by_word[:, words].sum(axis=1) for words in keywords]).T


def _tabulate(present: csc_array[np.float32], hits: Float64Array) -> _Table:
    assigned = (hits > 0) & (hits == hits.max(axis=1, keepdims=True))  # a tie goes to all
    columns = np.column_stack([assigned, assigned.any(axis=1)])
    counts = np.asarray(present @ columns.astype(np.float32), np.float64).T
    sizes = columns.sum(axis=0)
    association = chi_square(counts[:-1], counts[-1], sizes[:-1], sizes[-1])
    return _Table(assigned, counts[:-1], counts[-1], association)


def _best_new(association: Float64Array, keywords: list[list[int]], most: int) -> list[list[int]]:
    """Choose each aspect's next keywords. A word joins only the aspect that it suits best."""
    best_aspects = association.argmax(axis=0)
    scores = association.max(axis=0)
    scores[[word for words in keywords for word in words]] = 0
    ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > _SIGNIFICANT)]
    return [ranked[best_aspects[ranked] == a][:most].tolist() for a in range(len(keywords))]
