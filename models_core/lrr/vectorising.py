"""From reviews to hReviews: segment their sentences, and sum them by item and aspect."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float64Array, Int64Array
from models_core.aspects.seeds import Seed
from models_core.lrr.documents import Documents, HReviews
from models_core.lrr.segmentation import Bootstrapping, segment
from models_core.text.corpus import Corpus, Vocabulary, read_corpus
from models_core.text.english import NEGATED, read_form

# The valence of "good" or "rude". As a keyword, such a word would sort sentences by their tone.
_OPINION = 0.45


class RatedTexts(NamedTuple):
    """Reviews as columns."""

    items: Sequence[str]
    texts: Sequence[str]
    overall: Float64Array
    marks: Mapping[str, Float64Array]  # by the name that the site gives an aspect; NaN for none


class Vectorised(NamedTuple):
    """What the package's segmenter writes."""

    keywords: list[Seed]
    vocabulary: list[str]
    items: HReviews


def vectorise(
    reviews: RatedTexts,
    seeds: Sequence[Seed],
    settings: Bootstrapping,
    vocabulary: Sequence[str] | int,
    stop_words: Iterable[str] = (),
) -> Vectorised:
    """Count over the given vocabulary, or over so many of the commonest words."""
    known, corpus = read_corpus(reviews.texts)
    sentences, texts = _count_sentences(corpus, len(known))
    # A seed is never a stop word, and "not clean" is about cleanliness as much as "clean" is.
    stopped = _folded(stop_words) - _folded(word for seed in seeds for word in seed.words)
    topics = [_topic(word, known, stopped) for word in known.words]
    by_topic = sentences @ _renumbering(topics, len(known))
    numbers = [_seed_numbers(seed, known) for seed in seeds]
    if not any(numbers):
        raise ValueError("no review holds any of the seed words")
    grown, assigned = segment(
        csr_array(by_topic), numbers, settings, abs(known.valences) >= _OPINION
    )

    ids, items = np.unique(np.array(reviews.items, object), return_inverse=True)
    rows, aspects = np.nonzero(assigned)
    parts = (items[texts[rows]] * len(seeds) + aspects, rows)
    shape = (len(ids) * len(seeds), len(assigned))
    counts = csr_array((np.ones(len(rows)), parts), shape=shape) @ sentences

    if isinstance(vocabulary, int):
        uses: Float64Array = counts.sum(axis=0)
        uses[[word.removeprefix(NEGATED) in stopped for word in known.words]] = 0
        commonest = np.argsort(-uses, kind="stable")[: min(vocabulary, np.count_nonzero(uses))]
        vocabulary = [known.words[word] for word in commonest]
    counts = counts @ _renumbering(_entries(known.words, vocabulary), len(vocabulary))

    marks = [_means(_marks_for(seed, reviews), items) for seed in seeds]
    documents = Documents(csr_array(counts), len(seeds))
    keywords = [
        seed._replace(words=(*seed.words, *(known.words[word] for word in words[len(given) :])))
        for seed, given, words in zip(seeds, numbers, grown, strict=True)
    ]
    summed = HReviews(ids.tolist(), _means(reviews.overall, items), np.array(marks).T, documents)
    return Vectorised(keywords, list(vocabulary), summed)


def _count_sentences(corpus: Corpus, words: int) -> tuple[csr_array[np.float64], Int64Array]:
    """Count each word in each sentence, and say which text each sentence is in."""
    openers = np.flatnonzero(corpus.opens_sentence)
    starts = np.append(corpus.clause_starts[openers], len(corpus.words)).astype(np.int32)
    cells = (np.ones(len(corpus.words)), corpus.words.copy(), starts)
    counts = csr_array(cells, shape=(len(openers), words))
    counts.sum_duplicates()
    return counts, corpus.clause_texts[openers]


def _folded(spellings: Iterable[str]) -> set[str]:
    return {read_form(spelling).word for spelling in spellings}


def _topic(word: str, known: Vocabulary, stopped: set[str]) -> int:
    """Return the number of the word without its negation, or -1."""
    plain = word.removeprefix(NEGATED)
    number = known.numbers.get(plain, -1)
    return number if number < len(known) and plain not in stopped else -1


def _seed_numbers(seed: Seed, known: Vocabulary) -> list[int]:
    return sorted({_topic(word, known, set()) for word in _folded(seed.words)} - {-1})


def _entries(words: Sequence[str], vocabulary: Sequence[str]) -> list[int]:
    """Find each word in a vocabulary that may list only its plural, and may know no negation."""
    numbered = list(enumerate(vocabulary))[::-1]  # so that the first of equal entries wins
    numbers = {read_form(entry).word: number for number, entry in numbered if entry}
    numbers |= {entry: number for number, entry in numbered}
    if not any(entry.startswith(NEGATED) for entry in vocabulary):
        words = [word.removeprefix(NEGATED) for word in words]
    return [numbers.get(word, -1) for word in words]


def _renumbering(numbers: Sequence[int], size: int) -> csr_array[np.float64]:
    """Return the matrix that moves each column to its new number, and drops those numbered -1."""
    new = np.array(numbers, np.int32)
    old = np.flatnonzero(new >= 0).astype(np.int32)
    return csr_array((np.ones(len(old)), (old, new[old])), shape=(len(new), size))


def _marks_for(seed: Seed, reviews: RatedTexts) -> Float64Array:
    """Find an aspect's marks, whatever their case and number: <room> takes "Rooms"."""
    for name, marks in reviews.marks.items():
        if _folded(name.replace("_", " ").split()) == _folded(seed.name.replace("_", " ").split()):
            return marks
    return np.full(len(reviews.texts), np.nan)


def _means(values: Float64Array, items: Int64Array) -> Float64Array:
    """Average by item. An item with nothing but NaN gets NaN."""
    given = np.bincount(items, ~np.isnan(values))
    return np.bincount(items, np.nan_to_num(values)) / np.where(given, given, np.nan)
