"""The E-step: Gibbs sampling of each word's switch, aspect and sentiment (Eq. 13).

The language models are collapsed. The switch π is drawn once per review, which leaves the posterior
as it is and frees a review's words from waiting for one another. A *block* of words, in training a
whole review, is taken out of the counts, drawn and put back together. Each thread takes some items
and its own copy of the counts, and the copies' changes are added up after the sweep (Newman et al.,
2009). With one thread and one-word blocks the sampler is exact.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array, UInt8Array, starts_of
from models_core.compiled import even_shards, hot, in_parallel, kernel
from models_core.jmars.draws import Chain, Expectations, draw_clauses, draw_words, new_chain
from models_core.jmars.language import KINDS, LanguageModels, Layout
from models_core.lanes import LANES, lane, load, prefetch, spread, store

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


def sweep(
    documents: Documents,
    expected: Expectations,
    outcomes: UInt8Array,
    models: LanguageModels,
    rng: np.random.Generator,
) -> None:
    """Draw every word's outcome anew, updating `outcomes` and the models' counts."""
    lengths = np.diff(documents.segment_starts[documents.review_starts])[documents.order]
    item_starts = starts_of(lengths)[documents.item_starts]
    shards = even_shards(item_starts)
    longest = max(lengths.max(initial=0), np.diff(documents.review_starts).max(initial=0))
    generators, salt = rng.spawn(len(shards)), rng.integers(2**63, dtype=np.uint64)
    smoothed, totals = models.counts + models.priors.words, models.totals()

    def sweep_shard(shard: int) -> Float32Array:
        first, last = shards[shard]
        share = documents._replace(item_starts=documents.item_starts[first : last + 1])
        state = documents.words, outcomes, smoothed.copy(), totals.copy()
        chain = new_chain(*state, models.layout, int(longest), salt)
        item_words = np.empty(np.diff(item_starts).max(initial=0) + 1, np.int32)
        _sweep(share, expected, models, chain, item_words, generators[shard])
        np.rint(np.subtract(chain.counts, smoothed, out=chain.counts), out=chain.counts)
        return chain.counts

    for change in in_parallel(sweep_shard, range(len(shards))):
        models.counts[:] += change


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
            _fetch_review(documents, expected, order[min(position + 1, len(order) - 1)])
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
                        chain, layout, expected, review, segment_starts, clause_odds, first, last
                    )
                else:
                    draw_words(chain, start, end)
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
