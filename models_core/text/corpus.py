"""Texts as numbered words, grouped by clause and by text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import (
    BoolArray,
    Float32Array,
    Int32Array,
    Int64Array,
    UInt8Array,
    starts_of,
)
from models_core.compiled import in_parallel
from models_core.text.clauses import Clauses, find_clauses, find_negated
from models_core.text.english import FUNCTION, NEGATED, Form, read_form, valence, word_class
from models_core.text.scanner import scan

RAREST = 5  # a word seen less often is pruned, as in the paper (Table 1)
_TOKENS_PER_RAREST = 20_000  # a small corpus cannot spare its rare words: prune it less
_LARGEST_VOCABULARY = 100_000
_LONGEST_WORD = 40
_BATCH_CHARACTERS = 4_000_000


class Corpus(NamedTuple):
    """Each `*_starts` array has one entry more than it has groups, so group i is [i] to [i + 1]."""

    words: Int32Array  # the content words
    word_spans: Int32Array  # (tokens, 2): offsets into their text
    clause_starts: Int64Array  # into `words`
    wording: Int32Array  # the same with function words, which carry tone: "too", "should"
    wording_starts: Int64Array  # of each clause, into `wording`
    clause_spans: Int32Array  # (clauses, 2)
    opens_sentence: BoolArray  # of each clause
    text_starts: Int64Array  # into the clauses

    @property
    def sentences(self) -> Int64Array:
        """The number of each clause's sentence."""
        return np.cumsum(self.opens_sentence) - 1

    @property
    def clause_texts(self) -> Int64Array:
        """The number of each clause's text."""
        return np.repeat(np.arange(len(self.text_starts) - 1), np.diff(self.text_starts))

    @property
    def token_starts(self) -> Int64Array:
        """Where each text starts in `words`."""
        return self.clause_starts[self.text_starts]

    def bags(self, vocabulary_size: int) -> csr_array[np.float32]:
        """Count each word in each text."""
        shape = (len(self.text_starts) - 1, vocabulary_size)
        ones = np.ones(len(self.words), np.float32)
        bags = csr_array((ones, self.words.copy(), self.token_starts), shape=shape)
        bags.sum_duplicates()
        return bags


@dataclass(frozen=True)
class Vocabulary:
    """The words that a model knows. Function words are numbered after the content words."""

    words: tuple[str, ...]  # commonest first
    function_words: tuple[str, ...]
    kinds: UInt8Array  # the WordClass of each content word
    valences: Float32Array  # of each content word, by the lexicon

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each word."""
        return {word: number for number, word in enumerate(self.words + self.function_words)}

    def encode(self, texts: Sequence[str]) -> Corpus:
        """Read new texts, skipping the words that are not known."""
        return self._number(_parse_all(texts))

    def _number(self, batches: list[_Batch]) -> Corpus:
        parts = in_parallel(lambda batch: batch.corpus(self.numbers.get, len(self)), batches)
        return parts[0] if len(parts) == 1 else _join(parts)


def read_corpus(texts: Sequence[str]) -> tuple[Vocabulary, Corpus]:
    """Learn a vocabulary from the texts, and read them with it."""
    batches = _parse_all(texts)
    counts: dict[tuple[str, bool], int] = {}
    for batch in batches:
        for word, role, count in batch.count_words():
            key = (word, role < FUNCTION)
            counts[key] = counts.get(key, 0) + count
    rarest = min(RAREST, 1 + sum(counts.values()) // _TOKENS_PER_RAREST)
    kept = [
        key for key, count in counts.items() if count >= rarest and len(key[0]) <= _LONGEST_WORD
    ]
    kept = sorted(kept, key=lambda key: (-counts[key], key))[:_LARGEST_VOCABULARY]
    words = tuple(word for word, is_content in kept if is_content)
    vocabulary = Vocabulary(
        words,
        function_words=tuple(word for word, is_content in kept if not is_content),
        kinds=np.array([word_class(word) for word in words], np.uint8),
        valences=np.array([valence(word) for word in words], np.float32),
    )
    return vocabulary, vocabulary._number(batches)


class _Batch(NamedTuple):
    """Texts that are parsed but not yet numbered by a vocabulary."""

    forms: list[Form]
    terms: Int32Array  # of each token: twice its form, plus one if it is negated
    spans: Int32Array
    clauses: Clauses
    text_starts: Int64Array

    def word(self, term: int) -> str:
        return NEGATED * (term % 2) + self.forms[term // 2].word

    def count_words(self) -> list[tuple[str, int, int]]:
        counts = np.bincount(self.terms).tolist()
        return [(self.word(t), self.forms[t // 2].role, n) for t, n in enumerate(counts) if n]

    def corpus(self, number_of: Callable[[str, int], int], content_words: int) -> Corpus:
        used = np.flatnonzero(np.bincount(self.terms))
        numbers = np.empty(2 * len(self.forms), np.int32)
        numbers[used] = [number_of(self.word(term), -1) for term in used.tolist()]
        wording = numbers[self.terms]
        known = wording >= 0
        content = known & (wording < content_words)
        return Corpus(
            words=wording[content],
            word_spans=self.spans.compress(content, axis=0),
            clause_starts=starts_of(content)[self.clauses.starts],
            wording=wording[known],
            wording_starts=starts_of(known)[self.clauses.starts],
            clause_spans=self.clauses.spans,
            opens_sentence=self.clauses.opens_sentence,
            text_starts=self.text_starts,
        )


def _parse_all(texts: Sequence[str]) -> list[_Batch]:
    batch_of_text = np.cumsum(list(map(len, texts))) // _BATCH_CHARACTERS
    cuts = [0, *(np.flatnonzero(np.diff(batch_of_text)) + 1).tolist(), len(texts)]
    return in_parallel(_parse, [texts[first:last] for first, last in pairwise(cuts)])


def _parse(texts: Sequence[str]) -> _Batch:
    tokens, spellings, classes, offsets = scan(texts)
    forms = list(map(read_form, spellings))
    roles = np.array([form.role for form in forms], np.uint8)[tokens.forms]
    clauses = find_clauses(tokens, roles, classes)
    text_starts = np.searchsorted(clauses.starts, tokens.text_starts)

    def within_texts(spans: Int32Array, starts: Int64Array) -> Int32Array:
        return spans - np.repeat(offsets[:-1].astype(np.int32), np.diff(starts))[:, None]

    return _Batch(
        forms,
        terms=2 * tokens.forms + find_negated(roles, tokens.pauses),
        spans=within_texts(np.stack([tokens.starts, tokens.ends], 1), tokens.text_starts),
        clauses=clauses._replace(spans=within_texts(clauses.spans, text_starts)),
        text_starts=text_starts,
    )


def _join(parts: list[Corpus]) -> Corpus:
    def join(name: str) -> np.ndarray:
        columns = [getattr(part, name) for part in parts]
        if name.endswith("_starts"):
            return starts_of(np.concatenate([np.diff(starts) for starts in columns]))
        return np.concatenate(columns)

    return Corpus(*map(join, Corpus._fields))
