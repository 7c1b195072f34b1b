"""Holds seeded aspects to their seeds.

Left alone, an aspect drifts to whatever topic is nearest and largest. So it may only use the words
that keep its seeds' company, and never another aspect's seeds.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import BoolArray, Float32Array, Int32Array
from models_core.text.corpus import Corpus

UNSEEDED = -1
_LEAST_LIFT = 1.25  # how much commoner a word must be in the clauses that hold a seed


class Anchors(NamedTuple):
    """What the seeds say of each word."""

    aspect_of_word: Int32Array  # the aspect that it is a seed of
    allowed: BoolArray  # (words, seeded aspects)
    frequencies: Float32Array


def anchor(corpus: Corpus, seeds: Sequence[Int32Array], vocabulary_size: int) -> Anchors:
    """Find the words that each seeded aspect may use."""
    aspect_of_word = np.full(vocabulary_size, UNSEEDED, np.int32)
    for aspect, words in enumerate(seeds):
        aspect_of_word[words] = aspect
    is_seed = aspect_of_word[:, None] == np.arange(len(seeds))
    ones = np.ones(len(corpus.words), np.float32)
    shape = (len(corpus.clause_spans), vocabulary_size)
    clauses = csr_array((ones, corpus.words, corpus.clause_starts), shape)
    beside = clauses.T @ np.minimum(clauses @ is_seed.astype(np.float32), 1) * ~is_seed
    frequencies = np.bincount(corpus.words, minlength=vocabulary_size).astype(np.float32)
    expected = np.outer(frequencies, beside.sum(axis=0) / max(len(ones), 1))
    allowed = (beside > _LEAST_LIFT * expected) & (aspect_of_word == UNSEEDED)[:, None]
    return Anchors(aspect_of_word, allowed | is_seed, frequencies)
