"""A sample of the reviews as one stream of tokens, and how each word is spread through it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from models_core.arrays import (
    BoolArray,
    Float32Array,
    Float64Array,
    Int32Array,
    Int64Array,
    starts_of,
)
from models_core.text.corpus import Corpus, Vocabulary
from models_core.text.english import WordClass, read_form

_MOST_TOKENS = 2_500_000
_PRIOR_USES = 20  # a word's lean is shrunk as if it had this many more uses, in average reviews


class Excerpt:
    """Arrays by word cover the content words, then the function words, then `edge`."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        corpus: Corpus,
        items: Int32Array,
        ratings: Float32Array,
        seed: int,
    ) -> None:
        starts = corpus.wording_starts[corpus.text_starts]
        lengths = np.diff(starts)
        order = np.random.default_rng(seed).permutation(np.flatnonzero(lengths))
        rows = np.sort(order[starts_of(lengths[order])[:-1] < _MOST_TOKENS])
        self.vocabulary = vocabulary
        self.edge = len(vocabulary) + len(vocabulary.function_words)  # stands beyond a clause
        self.content = np.arange(self.edge + 1) < len(vocabulary)
        self.items, self.ratings = items[rows], ratings[rows]
        self.reviews = np.arange(len(rows)).repeat(lengths[rows])  # of each token
        shifts = starts[rows] - starts_of(lengths[rows])[:-1]
        positions = np.arange(len(self.reviews)) + shifts[self.reviews]
        self.tokens = corpus.wording[positions]
        self.clauses = np.searchsorted(corpus.wording_starts, positions, "right") - 1

    def beside(self, offset: int) -> Int32Array:
        """Return the word that stands so many places after each token, within its clause."""
        words: Int32Array = np.roll(self.tokens, -offset)
        words[np.roll(self.clauses, -offset) != self.clauses] = self.edge
        return words

    def among(self, words: str) -> BoolArray:
        """Mark the words of a list that is separated by spaces."""
        known = self.vocabulary.numbers
        marked = np.zeros(self.edge + 1, np.bool_)
        marked[[known[word] for word in words.split() if word in known]] = True
        return marked

    def numbers(self, spellings: Iterable[str]) -> list[int]:
        """Look up the content words that are known, each once."""
        found = (self.vocabulary.numbers.get(read_form(s).word, self.edge) for s in spellings)
        return [number for number in dict.fromkeys(found) if self.content[number]]

    def padded(self, values: NDArray[np.number]) -> Float64Array:
        """Extend an array over the content words to all words, with zeros."""
        return np.append(values, np.zeros(self.edge + 1 - len(values)))

    def count(self, weights: BoolArray | Float64Array) -> Float64Array:
        """Sum a value of each token by word."""
        return np.bincount(self.tokens, weights, self.edge + 1).astype(np.float64)

    def _presence(self, groups: Int64Array) -> csr_array[np.float32]:
        """Mark the words of each group, given the group of each token in rising order."""
        starts = np.flatnonzero(np.diff(groups, prepend=-1, append=-1))
        cells = (np.ones(len(groups), np.float32), self.tokens.copy(), starts)
        present = csr_array(cells, shape=(len(starts) - 1, self.edge + 1))
        present.sum_duplicates()
        present.data[:] = 1
        return present

    @cached_property
    def uses(self) -> Float64Array:
        """How often each word occurs."""
        return self.count(np.ones(len(self.tokens)))

    @cached_property
    def by_review(self) -> csr_array[np.float32]:
        """Which words each review holds."""
        return self._presence(self.reviews)

    @cached_property
    def by_clause(self) -> csr_array[np.float32]:
        """Which words each clause holds."""
        return self._presence(self.clauses)

    @cached_property
    def reach(self) -> Float64Array:
        """The number of reviews that hold each word."""
        return np.asarray(self.by_review.sum(axis=0), np.float64)

    @cached_property
    def lean(self) -> Float64Array:
        """How much better than average a word's reviews are rated, in standard deviations."""
        standard = (self.ratings - self.ratings.mean()) / (self.ratings.std() or 1)
        return np.asarray(standard @ self.by_review / (self.reach + _PRIOR_USES), np.float64)

    @cached_property
    def clumping(self) -> Float64Array:
        """How many times likelier than chance two reviews with a word are of the same item.

        It is near 1 for "price", and 5 or more for a genre, a name or a type of product.
        """
        items = np.unique(self.items, return_inverse=True)[1]
        cells = (np.ones(len(items)), (items, np.arange(len(items))))
        return concentration(csr_array(csr_array(cells) @ self.by_review))

    @cached_property
    def is_english(self) -> bool:
        """Whether the English lexicon knows most of the text."""
        known = self.uses[: len(self.vocabulary)] @ (self.vocabulary.kinds != WordClass.OTHER)
        return bool(known > self.uses @ self.content / 2)


def concentration(counts: csr_array[np.floating]) -> Float64Array:
    """Return how many times likelier than chance two draws from a column share their row.

    Unlike mutual information, this does not rise as a column's counts get fewer.
    """
    rows, columns = counts.sum(axis=1, dtype=np.float64), counts.sum(axis=0, dtype=np.float64)
    rarity = (rows.sum() / rows.clip(1)).repeat(np.diff(counts.indptr))
    pairs = np.bincount(counts.indices, counts.data * (counts.data - 1) * rarity, len(columns))
    return np.asarray(pairs / np.maximum(columns * (columns - 1), 1), np.float64)
