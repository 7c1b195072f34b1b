"""The E-step: Gibbs sampling of each word's switch, aspect and sentiment (Eq. 13).

The language models are collapsed. The switch π is drawn once per review, which leaves the posterior
as it is and frees a review's words from waiting for one another. A *block* of words, in training a
whole review, is taken out of the counts, drawn and put back together. Each thread takes some items
and its own copy of the counts, and the copies' changes are added up after the sweep (Newman et al.,
2009). With one thread and one-word blocks the sampler is exact.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from models_core.arrays import (
    Float32Array,
    Float64Array,
    Int32Array,
    Int64Array,
    UInt8Array,
    starts_of,
)
from models_core.compiled import even_shards, hot, in_parallel, kernel
from models_core.jmars.draws import Chain, Expectations, draw_clauses, draw_words, new_chain
from models_core.jmars.language import KINDS, LanguageModels, Layout
from models_core.lanes import LANES, aligned_zeros, lane, load, prefetch, rounded, spread, store

_LEAST_SWITCH = 1e-6  # keeps every kind of word possible in float32
_SWITCH_TOTAL = 1e3  # brings a word's weights near 1, so that a few can be multiplied


class Documents(NamedTuple):
    """The reviews' words, in segments, and which reviews to visit."""

    words: Int32Array
    segment_starts: Int64Array  # into `words`
    review_starts: Int64Array  # into the segments
    order: Int64Array  # reviews, item by item
    item_starts: Int64Array  # into `order`
    # Empty in the published model, where a segment is a block whose words each have their own
    # aspect and sentiment. Otherwise a review is a block and a segment is a clause, whose words
    # share both, and these are its odds of being praise.
    clause_odds: Float32Array


class Sampler:
    """While it is in use, nothing else may change the outcomes or the models' counts."""

    def __init__(
        self,
        documents: Documents,
        outcomes: UInt8Array,
        models: LanguageModels,
        rng: np.random.Generator,
    ) -> None:
        self._documents, self._outcomes, self._models, self._rng = documents, outcomes, models, rng
        lengths = np.diff(documents.segment_starts[documents.review_starts])[documents.order]
        item_starts = starts_of(lengths)[documents.item_starts]
        self._items = even_shards(item_starts)
        self._longest = int(
            max(lengths.max(initial=0), np.diff(documents.review_starts).max(initial=0))
        )
        self._longest_item = int(np.diff(item_starts).max(initial=0))
        self._words = even_shards(np.arange(len(models.counts) + 1))
        self._copies = aligned_zeros(len(self._items), *models.counts.shape)
        np.add(models.counts, models.priors.words, out=self._copies)
        self._totals = models.totals()

    def sweep(self, expected: Expectations) -> None:
        """Draw every word's outcome anew, updating the outcomes and the models' counts."""
        documents, models, rng = self._documents, self._models, self._rng
        generators, salt = rng.spawn(len(self._items)), rng.integers(2**63, dtype=np.uint64)

        def sweep_shard(shard: int) -> None:
            first, last = self._items[shard]
            share = documents._replace(item_starts=documents.item_starts[first : last + 1])
            state = documents.words, self._outcomes, self._copies[shard], self._totals
            chain = new_chain(*state, models.layout, self._longest, salt)
            item_words = np.empty(self._longest_item + 1, np.int32)
            _sweep(share, expected, models, chain, item_words, generators[shard])

        in_parallel(sweep_shard, range(len(self._items)))
        sums = in_parallel(partial(_merge, models, self._copies), self._words)
        self._totals = np.asarray(sum(sums) + models.priors.totals, np.float32)


@kernel
def _merge(models: LanguageModels, copies: Float32Array, words: tuple[int, int]) -> Float64Array:
    """Add up some words' changes, bring each copy up to date, and return the columns' sums."""
    counts, eta = models.counts, models.priors.words
    sums = np.zeros(counts.shape[1])
    for word in range(*words):
        for at in range(0, len(sums), LANES):
            count, prior = load(counts, (word, at)), load(eta, (word, at))
            before = count + prior
            for copy in range(len(copies)):
                count += rounded(load(copies, (copy, word, at)) - before)
            store(counts, (word, at), count)
            for copy in range(len(copies)):
                store(copies, (copy, word, at), count + prior)
            for column in range(LANES):
                sums[np.uint64(at + column)] += lane(count, column)
    return sums


@kernel
def _sweep(
    documents: Documents,
    expected: Expectations,
    models: LanguageModels,
    chain: Chain,
    item_words: Int32Array,
    rng: np.random.Generator,
) -> None:
    _, segment_starts, review_starts, order, item_starts, clause_odds = documents
    layout, by_clause = models.layout, len(clause_odds) > 0
    chances = np.zeros(len(layout.kinds), np.float32)
    switch = np.zeros(LANES, np.float32)
    kind_lanes = np.zeros((len(layout.kinds), LANES), np.float32)
    for outcome in range(layout.item + 1):
        kind_lanes[outcome, layout.kinds[outcome]] = 1

    for item in range(len(item_starts) - 1):
        reviews = item_starts[item], item_starts[item + 1]
        _count_item_words(documents, reviews, layout.item, chain, item_words, 1.0)
        for position in range(*reviews):
            review = order[position]
            following = order[min(position + 1, len(order) - 1)]
            _fetch_review(documents, expected, following)
            coming = segment_starts[review_starts[following]]
            first, last = review_starts[review], review_starts[review + 1]
            seen = spread(0.0)
            for token in range(segment_starts[first], segment_starts[last]):
                seen += load(kind_lanes, (chain.outcomes[np.uint64(token)], 0))
            mass = 0.0
            for kind in range(KINDS):  # π given the words' kinds (Eq. 7)
                shape = models.priors.switch[kind] + lane(seen, kind)
                switch[kind] = max(rng.standard_gamma(shape), _LEAST_SWITCH)
                mass += switch[kind]
            for outcome in range(layout.item + 1):
                chances[outcome] = switch[layout.kinds[outcome]] * np.float32(_SWITCH_TOTAL / mass)
            if not by_clause:
                _weigh_by_ratings(chances, layout, expected, review)

            stride = max(last - first, 1) if by_clause else 1
            for block in range(first, last, stride):
                start, end = segment_starts[block], segment_starts[block + stride]
                _count(chain, start, end, -1.0)
                for at in range(0, LANES * len(chain.vectors), LANES):
                    store(chain.shares, at, load(chances, at) / load(chain.totals, at))
                if by_clause:
                    draw_clauses(
                        chain,
                        layout,
                        expected,
                        review,
                        segment_starts,
                        clause_odds,
                        (first, last),
                        coming,
                    )
                else:
                    draw_words(chain, start, end, coming)
                _count(chain, start, end, 1.0)
        _count_item_words(documents, reviews, layout.item, chain, item_words, -1.0)
        chain.totals[layout.item] = models.priors.totals[layout.item]


@hot
def _count(chain: Chain, start: int, end: int, change: float) -> None:
    for token in range(np.uint64(start), np.uint64(end)):
        word, outcome = np.uint32(chain.words[token]), chain.outcomes[token]
        chain.counts[word, outcome] += np.float32(change)
        chain.totals[outcome] += np.float32(change)


@hot
def _count_item_words(
    documents: Documents,
    reviews: tuple[int, int],
    column: int,
    chain: Chain,
    item_words: Int32Array,
    change: float,
) -> None:
    """Put one item's own model into its column, or take it out. Listing first spares a branch."""
    listed = np.uint64(0)
    for position in range(*reviews):
        review = documents.order[position]
        start = documents.segment_starts[documents.review_starts[review]]
        end = documents.segment_starts[documents.review_starts[review + 1]]
        for token in range(np.uint64(start), np.uint64(end)):
            item_words[listed] = chain.words[token]
            listed += np.uint64(chain.outcomes[token] == column)
    for at in range(listed):
        chain.counts[np.uint32(item_words[at]), np.uint64(column)] += np.float32(change)
    chain.totals[column] += np.float32(change * listed)


@hot
def _fetch_review(documents: Documents, expected: Expectations, review: int) -> None:
    prefetch(expected.weights, (review, 0))
    prefetch(expected.praise, (review, 0))
    prefetch(documents.clause_odds, documents.review_starts[review])


@hot
def _weigh_by_ratings(
    chances: Float32Array, layout: Layout, expected: Expectations, review: int
) -> None:
    """Multiply in θ_umz and p(s | r), the factors of Eq. 13 that come from the rating model."""
    for aspect in range(layout.aspects):
        weight, praise = expected.weights[review, aspect], expected.praise[review, aspect]
        chances[aspect] *= weight * (1 - praise)
        chances[layout.aspects + aspect] *= weight * praise
        chances[layout.topics + aspect] *= weight
    chances[layout.general] *= 1 - expected.general_praise[review]
    chances[layout.general + 1] *= expected.general_praise[review]
