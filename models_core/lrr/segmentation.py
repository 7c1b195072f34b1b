"""Bootstrapped aspect segmentation (Wang, Lu and Zhai, 2010, section 4.1)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from models_core.arrays import BoolArray, Float64Array, Int64Array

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


def segment(
    sentences: csr_array[np.float64],
    seeds: Sequence[Sequence[int]],
    settings: Bootstrapping,
    barred: BoolArray,
) -> Segmentation:
    """Assign sentences by their keywords, and grow the keywords from the sentences, in turn.

    `sentences` counts each word in each sentence. A `barred` word never becomes a keyword.
    """
    keywords = [list(words) for words in seeds]
    by_word = sentences.tocsc()
    present = (sentences > 0).astype(np.float32).T
    hits = _hits(by_word, keywords)
    table = _tabulate(present, hits)

    # Rates are compared by cross-multiplying, since an aspect may have no sentence, or all of them.
    sizes = table.assigned.sum(axis=0)[:, None]
    elsewhere = present.sum(axis=1) - table.together
    anchored = table.together * (len(hits) - sizes) >= settings.anchoring * elsewhere * sizes

    for _ in range(settings.rounds):
        eligible = anchored & ~barred & (table.with_word >= settings.rarest)
        found = _best_new(table.association * eligible, keywords, settings.words_per_round)
        if not any(found):
            break
        keywords = [old + new for old, new in zip(keywords, found, strict=True)]
        hits += _hits(by_word, found)
        table = _tabulate(present, hits)
    return Segmentation(keywords, table.assigned)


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
