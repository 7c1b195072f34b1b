"""The state of the Gibbs chain: each word's outcome, and the counts that follow from them."""

from functools import partial

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array, Int64Array, UInt8Array
from models_core.compiled import even_shards, in_parallel, kernel
from models_core.jmars.descent import group_by_row
from models_core.jmars.draws import Expectations
from models_core.jmars.language import LanguageModels, Layout
from models_core.jmars.objective import Link, Tallies, chance_of_praise
from models_core.jmars.parameters import (
    Parameters,
    Vectors,
    fetch_user,
    rate_pair,
    room_for_pair,
    vectors_of,
)
from models_core.jmars.sampler import Documents
from models_core.lanes import LANES, aligned_zeros, lane, load, padded, spread, store
from models_core.text.corpus import Corpus


def documents_of(corpus: Corpus, items: Int32Array, tones: Float32Array | None) -> Documents:
    """Cut reviews into clauses with the given tones, or without tones leave them whole."""
    order, item_starts = group_by_row(np.unique_inverse(items).inverse_indices, 0)
    if tones is not None:
        odds = (1.02 + tones) / (1.02 - tones)  # no clause is beyond doubt
        return Documents(
            corpus.words, corpus.clause_starts, corpus.text_starts, order, item_starts, odds
        )
    whole, no_odds = np.arange(len(items) + 1), np.zeros(0, np.float32)
    return Documents(corpus.words, corpus.token_starts, whole, order, item_starts, no_odds)


def only(documents: Documents, kept: BoolArray) -> Documents:
    """Leave some reviews out of the sweep."""
    visited = kept[documents.order]
    before = np.concatenate(([0], np.cumsum(visited)))
    return documents._replace(
        order=documents.order[visited], item_starts=before[documents.item_starts]
    )


def count_outcomes(words: Int32Array, outcomes: UInt8Array, models: LanguageModels) -> None:
    """Add words to the counts. Between sweeps, the sampler wants the item column empty."""
    _count(models.counts, words, outcomes, models.layout.item)


@kernel
def _count(counts: Float32Array, words: Int32Array, outcomes: UInt8Array, skipped: int) -> None:
    for token, outcome in enumerate(outcomes):
        counts[words[token], outcome] += outcome != skipped


def expectations(
    parameters: Parameters, users: Int32Array, items: Int32Array, link: Link
) -> Expectations:
    """Turn the rating model's view of each review into the sampler's factors (Eq. 10)."""
    vectors = vectors_of(parameters.emphasis)
    weights, praise = aligned_zeros(2, len(users), LANES * len(vectors.aspects))
    expected = Expectations(weights, praise, np.empty(len(users), np.float32))
    shards = even_shards(np.arange(len(users) + 1))
    in_parallel(partial(_expect, parameters, users, items, link, vectors, expected), shards)
    return expected


@kernel
def _expect(
    parameters: Parameters,
    users: Int32Array,
    items: Int32Array,
    link: Link,
    vectors: Vectors,
    expected: Expectations,
    reviews: tuple[int, int],
) -> None:
    pair = room_for_pair(parameters.emphasis, vectors)
    for review in range(*reviews):
        fetch_user(parameters, users, review, pair)
        overall = spread(rate_pair(parameters, users[review], items[review], pair))
        expected.general_praise[review] = lane(chance_of_praise(overall, link), 0)
        for at in range(0, LANES * len(vectors.aspects), LANES):
            store(expected.weights, (review, at), load(pair.weights, at))
            store(expected.praise, (review, at), chance_of_praise(load(pair.by_aspect, at), link))


def tally(outcomes: UInt8Array, token_starts: Int64Array, layout: Layout) -> Tallies:
    """Count the N terms of each review."""
    reviews = len(token_starts) - 1
    by_aspect = aligned_zeros(3, reviews, padded(layout.aspects))
    tallies = Tallies(*by_aspect, *np.zeros((2, reviews), np.float32))
    shards = even_shards(token_starts, smallest=100_000)
    in_parallel(lambda rows: _tally(outcomes, token_starts, rows, layout, tallies), shards)
    return tallies


@kernel
def _tally(
    outcomes: UInt8Array,
    starts: Int64Array,
    reviews: tuple[int, int],
    layout: Layout,
    tallies: Tallies,
) -> None:
    drawn = np.empty(len(layout.kinds), np.int32)
    for review in range(*reviews):
        drawn[:] = 0
        for token in range(starts[review], starts[review + 1]):
            drawn[outcomes[token]] += 1
        for aspect in range(layout.aspects):
            praise = drawn[layout.aspects + aspect]
            tallies.praise[review, aspect] = praise
            tallies.opinions[review, aspect] = opinions = praise + drawn[aspect]
            tallies.mentions[review, aspect] = opinions + drawn[layout.topics + aspect]
        tallies.general_praise[review] = drawn[layout.general + 1]
        tallies.general_opinions[review] = drawn[layout.general] + drawn[layout.general + 1]
