"""The state of the Gibbs chain: each word's outcome, and the counts that follow from them."""

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array, Int64Array, UInt8Array, sigmoid
from models_core.compiled import even_shards, in_parallel, kernel
from models_core.jmars.descent import group_by_row
from models_core.jmars.draws import Expectations
from models_core.jmars.language import LanguageModels, Layout
from models_core.jmars.objective import Link, Tallies
from models_core.jmars.parameters import Ratings
from models_core.jmars.sampler import Documents
from models_core.lanes import padded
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


def expectations(ratings: Ratings, link: Link) -> Expectations:
    """Turn the rating model's view of each review into the sampler's factors (Eq. 10)."""
    slope, threshold = np.float32(link.slope), np.float32(link.threshold)
    praise = (
        sigmoid(slope * rating - threshold) for rating in (ratings.by_aspect, ratings.overall)
    )
    return Expectations(ratings.weights, *praise)


def tally(outcomes: UInt8Array, token_starts: Int64Array, layout: Layout) -> Tallies:
    """Count the N terms of each review."""
    reviews = len(token_starts) - 1
    by_aspect = np.zeros((3, reviews, padded(layout.aspects)), np.float32)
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
