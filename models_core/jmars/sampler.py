"""The E-step: Gibbs sampling of each word's switch, aspect and sentiment (Eq. 13).

The language models are collapsed. The switch π is drawn once per review, which leaves the posterior
as it is and frees a review's words from waiting for one another. A *segment* of words is taken out
of the counts, drawn and put back together. Each thread takes some items and its own copy of the
counts, and the copies' changes are added up after the sweep (Newman et al., 2009).

With one thread and one-word segments the sampler is exact.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array, UInt8Array, starts_of
from models_core.compiled import even_shards, hot, in_parallel, kernel
from models_core.jmars.language import KINDS, NEGATIVE, POSITIVE, LanguageModels, Layout, WordPriors
from models_core.lanes import (
    LANES,
    Lanes,
    count_below,
    lane,
    load,
    prefetch,
    running_sum,
    spread,
    store,
    total,
)

_AHEAD = 8  # tokens: how early a word's counts are fetched from memory
_CACHE_LINE = 16  # counts
_LEAST_SWITCH = 1e-6  # keeps every kind of word possible in float32
_BELOW_ONE = np.float32(0.99999)  # keeps a draw inside its row, whatever the rounding


class Documents(NamedTuple):
    """The reviews' words, in segments, and which reviews to visit."""

    words: Int32Array
    segment_starts: Int64Array  # into `words`
    review_starts: Int64Array  # into the segments
    order: Int64Array  # reviews, item by item
    item_starts: Int64Array  # into `order`
    # Empty in the published model, where each word has its own aspect and sentiment. Otherwise a
    # segment is a clause, whose words share both, and these are its odds of being praise.
    clause_odds: Float32Array


class Expectations(NamedTuple):
    """What the rating model expects of each review. Rows are padded to whole vectors."""

    weights: Float32Array  # (reviews, aspects): θ_um (Eq. 4)
    praise: Float32Array  # (reviews, aspects): p(s = +1 | r_uma) (Eq. 10)
    general_praise: Float32Array  # (reviews,): p(s = +1 | r̂_um)


def sweep(
    documents: Documents,
    expected: Expectations,
    outcomes: UInt8Array,
    models: LanguageModels,
    rng: np.random.Generator,
) -> None:
    """Draw every word's outcome anew, updating `outcomes` and the models' counts."""
    lengths = np.diff(documents.segment_starts[documents.review_starts])[documents.order]
    shards = even_shards(starts_of(lengths)[documents.item_starts])
    longest = int(np.diff(documents.segment_starts).max(initial=1))
    generators = rng.spawn(len(shards))
    width = len(models.layout.kinds)
    totals = models.counts.sum(axis=0, dtype=np.float64) + models.priors.totals

    def sweep_shard(shard: int) -> Float32Array:
        first, last = shards[shard]
        share = documents._replace(item_starts=documents.item_starts[first : last + 1])
        chain = _Chain(
            documents.words,
            outcomes,
            models.counts.copy(),
            totals.astype(np.float32),
            shares=np.zeros(width, np.float32),
            sums=np.zeros((longest, width), np.float32),
            pairs=np.zeros((2, expected.weights.shape[1]), np.float32),
            vectors=tuple(range(width // LANES)),
            aspect_vectors=tuple(range(expected.weights.shape[1] // LANES)),
        )
        _sweep(share, expected, models, chain, generators[shard])
        return np.subtract(chain.counts, models.counts, out=chain.counts)

    for change in in_parallel(sweep_shard, range(len(shards))):
        models.counts[:] += change


class _Chain(NamedTuple):
    """One thread's state."""

    words: Int32Array
    outcomes: UInt8Array
    counts: Float32Array  # the item column holds the current item's model, and is otherwise empty
    totals: Float32Array  # of each column, with η
    shares: Float32Array  # each outcome's chance over its total: all of Eq. 13 but the word
    sums: Float32Array  # room for a row of running sums per word of a segment
    pairs: Float32Array  # (sentiments, aspects): room for a clause's posterior
    vectors: tuple[int, ...]  # in a row. A tuple's length is known to the compiler, which unrolls
    aspect_vectors: tuple[int, ...]


@kernel
def _sweep(
    documents: Documents,
    expected: Expectations,
    models: LanguageModels,
    chain: _Chain,
    rng: np.random.Generator,
) -> None:
    _, segment_starts, review_starts, order, item_starts, clause_odds = documents
    layout, by_clause = models.layout, len(clause_odds) > 0
    chances = np.zeros(len(layout.kinds), np.float32)
    switch = np.zeros(LANES, np.float32)
    kind_lanes = np.zeros((len(layout.kinds), LANES), np.float32)
    for outcome, kind in enumerate(layout.kinds):
        kind_lanes[outcome, kind] = 1

    for item in range(len(item_starts) - 1):
        reviews = order[item_starts[item] : item_starts[item + 1]]
        _count_item_words(documents, reviews, layout.item, chain, 1.0)
        for review in reviews:
            first, last = review_starts[review], review_starts[review + 1]
            seen = spread(0.0)
            for token in range(segment_starts[first], segment_starts[last]):
                seen += load(kind_lanes, (chain.outcomes[token], 0))
            for kind in range(KINDS):  # π given the words' kinds (Eq. 7), up to its scale
                shape = models.priors.switch[kind] + lane(seen, kind)
                switch[kind] = max(rng.standard_gamma(shape), _LEAST_SWITCH)
            for outcome in range(layout.item + 1):
                chances[outcome] = switch[layout.kinds[outcome]]
            if not by_clause:
                _weigh_by_ratings(chances, layout, expected, review)

            for segment in range(first, last):
                start, end = segment_starts[segment], segment_starts[segment + 1]
                _count(chain, start, end, -1.0)
                for at in range(0, LANES * len(chain.vectors), LANES):
                    store(chain.shares, at, load(chances, at) / load(chain.totals, at))
                if by_clause:
                    _expect_of_clause(chain, expected, review, clause_odds[segment])
                    _draw_clause(chain, models, start, end, rng)
                else:
                    _draw_words(chain, models.priors, start, end, rng)
                _count(chain, start, end, 1.0)
        _count_item_words(documents, reviews, layout.item, chain, -1.0)
        chain.totals[layout.item] = models.priors.totals[layout.item]


@hot
def _count(chain: _Chain, start: int, end: int, change: float) -> None:
    for token in range(start, end):
        word, outcome = np.uint32(chain.words[token]), chain.outcomes[token]
        chain.counts[word, outcome] += np.float32(change)
        chain.totals[outcome] += np.float32(change)


@hot
def _count_item_words(
    documents: Documents, reviews: Int64Array, column: int, chain: _Chain, change: float
) -> None:
    for review in reviews:
        first, last = documents.review_starts[review], documents.review_starts[review + 1]
        for token in range(documents.segment_starts[first], documents.segment_starts[last]):
            if chain.outcomes[token] == column:
                _count(chain, token, token + 1, change)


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


@hot
def _weights(chain: _Chain, priors: WordPriors, token: int, at: int) -> Lanes:
    """Return Eq. 13 for eight of a word's outcomes."""
    word = np.uint32(chain.words[token])
    smoothed = load(chain.counts, (word, at)) + load(priors.rows, (priors.row_of_word[word], at))
    return smoothed * load(chain.shares, at)


@hot
def _fetch_ahead(chain: _Chain, token: int) -> None:
    coming = chain.words[np.uint64(min(token + _AHEAD, len(chain.words) - 1))]
    for at in range(0, LANES * len(chain.vectors), _CACHE_LINE):
        prefetch(chain.counts, (coming, at))


@hot
def _draw_words(
    chain: _Chain, priors: WordPriors, start: int, end: int, rng: np.random.Generator
) -> None:
    """Draw each word's outcome on its own. Two short loops overlap better than one long one."""
    width = LANES * len(chain.vectors)
    for token in range(start, end):
        _fetch_ahead(chain, token)
        running = spread(0.0)
        for at in range(0, width, LANES):
            running += _weights(chain, priors, token, at)
            store(chain.sums, (token - start, at), running)
    for token in range(start, end):
        chain.outcomes[token] = _draw(chain.sums, token - start, width, rng.random())


@hot
def _expect_of_clause(chain: _Chain, expected: Expectations, review: int, odds: float) -> None:
    """Put θ_umz p(s | r_umz), tilted by the clause's tone, in `chain.pairs`."""
    for at in range(0, LANES * len(chain.aspect_vectors), LANES):
        weights, praise = load(expected.weights, (review, at)), load(expected.praise, (review, at))
        store(chain.pairs, (NEGATIVE, at), weights - weights * praise)
        store(chain.pairs, (POSITIVE, at), weights * praise * odds)


@hot
def _draw_clause(
    chain: _Chain, models: LanguageModels, start: int, end: int, rng: np.random.Generator
) -> None:
    """Draw the clause's aspect and sentiment with the switches summed out, then each switch."""
    layout, weights, pairs = models.layout, chain.sums, chain.pairs
    aspects = LANES * len(chain.aspect_vectors)
    for token in range(start, end):
        _fetch_ahead(chain, token)
        for at in range(0, LANES * len(chain.vectors), LANES):
            store(weights, (token - start, at), _weights(chain, models.priors, token, at))

    scale = np.float32(1)  # undoes each word's shrinking of the product, which would underflow
    for row in range(end - start):
        neutral = weights[row, layout.background] + weights[row, layout.item]
        mass = spread(0.0)
        for sentiment in range(2):
            shared = neutral + weights[row, layout.general + sentiment]
            for at in range(0, aspects, LANES):
                own = load(weights, (row, sentiment * layout.aspects + at))
                likelihood = own + load(weights, (row, layout.topics + at)) + shared
                product = load(pairs, (sentiment, at)) * likelihood * scale
                store(pairs, (sentiment, at), product)
                mass += product
        scale = np.float32(1) / total(mass)

    for at in range(LANES, 2 * aspects, LANES):  # both rows, as one
        store(pairs, (0, at), load(pairs, (0, at)) + load(pairs, (0, at - LANES)))
    drawn = _draw(pairs, 0, 2 * aspects, rng.random())
    sentiment = int(drawn >= aspects)
    aspect = drawn - sentiment * aspects
    choices = (
        layout.background,
        layout.general + sentiment,
        sentiment * layout.aspects + aspect,
        layout.topics + aspect,
        layout.item,
    )
    for row in range(end - start):
        rest = np.float32(0)
        for kind in range(KINDS):
            rest += weights[row, np.uint64(choices[kind])]
        rest *= np.float32(1 - rng.random()) * _BELOW_ONE
        passed = 0
        for kind in range(KINDS - 1):
            rest -= weights[row, np.uint64(choices[kind])]
            passed += rest > 0
        chain.outcomes[start + row] = choices[passed]


@hot
def _draw(sums: Float32Array, row: int, width: int, uniform: float) -> int:
    """Draw from weights that are summed vector by vector: first a lane, then a vector."""
    lanes = load(sums, (row, width - LANES))
    across = running_sum(lanes)
    target = spread(lane(across, LANES - 1) * (np.float32(1 - uniform) * _BELOW_ONE))
    drawn = column = count_below(across, target)
    rest = min(lane(target - (across - lanes), column), lane(lanes, column))
    for at in range(0, width - LANES, LANES):
        drawn += LANES * (sums[np.uint64(row), np.uint64(at + column)] < rest)
    return drawn
