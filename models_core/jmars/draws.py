"""The sampler's inner loops: drawing a block of words whose counts have been taken out.

Each is a few flat passes over the block with no branch that depends on the data, since a
mispredicted branch costs as much as weighing a word.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array, UInt8Array
from models_core.compiled import hot
from models_core.jmars.language import KINDS, Layout, layout_for
from models_core.lanes import (
    CACHE_LINE,
    LANES,
    aligned_zeros,
    count_below,
    lane,
    load,
    padded,
    prefetch,
    running_sum,
    spread,
    store,
    total,
    unrolled,
)

_AHEAD = 6  # tokens: how early a word's counts are fetched from memory
_SMALL, _LARGE = 1e-14, 1e20  # beyond these a product of weights is rescaled, to stay in float32
_FLOOR = 1e-28  # keeps products clear of subnormal numbers, which are slow
_BELOW_ONE = 0.99999  # keeps a draw inside its row, whatever the rounding


class Expectations(NamedTuple):
    """What the rating model expects of each review. Rows are padded to whole vectors."""

    weights: Float32Array  # (reviews, aspects): θ_um (Eq. 4)
    praise: Float32Array  # (reviews, aspects): p(s = +1 | r_uma) (Eq. 10)
    general_praise: Float32Array  # (reviews,): p(s = +1 | r̂_um)


class Chain(NamedTuple):
    """One thread's state."""

    words: Int32Array
    outcomes: UInt8Array
    counts: Float32Array  # with η. The item column holds the current item's model
    totals: Float32Array  # of each column
    shares: Float32Array  # each outcome's chance over its total: all of Eq. 13 but the word
    rows: Float32Array  # room for a row per word and clause of a block. Row 0 stays all ones
    openings: Int32Array  # room for how many clauses open at each word
    places: Int32Array  # room for each word's place in `choices`, counted row after row
    drawn: UInt8Array  # room for each clause's aspect and sentiment, as a row of `choices`
    choices: UInt8Array  # the outcome that those make under each switch
    sums: Float32Array  # room for the running weights of each word's switches: (KINDS, words)
    uniforms: Float32Array  # room for a random number per word
    salt: np.uint64
    vectors: tuple[int, ...]  # in a row. A tuple's length is known to the compiler, which unrolls
    aspect_vectors: tuple[int, ...]


def new_chain(
    words: Int32Array,
    outcomes: UInt8Array,
    counts: Float32Array,
    totals: Float32Array,
    layout: Layout,
    longest: int,
    salt: np.uint64,
) -> Chain:
    """Make room for blocks of up to `longest` words and clauses."""
    width, aspects = len(layout.kinds), padded(layout.aspects)
    own_totals, shares = aligned_zeros(2, width)
    rows = aligned_zeros(2 * longest + 1, max(width, 2 * aspects))
    own_totals[:], rows[0] = totals, 1
    return Chain(
        words,
        outcomes,
        counts,
        own_totals,
        shares,
        rows,
        np.zeros(longest + 1, np.int32),
        np.zeros(longest + 1, np.int32),
        np.zeros(longest + 1, np.uint8),
        _choices(layout.aspects),
        np.zeros((KINDS, longest + 1), np.float32),
        np.zeros(longest + 1, np.float32),
        salt,
        unrolled(width),
        unrolled(aspects),
    )


@cache
def _choices(aspects: int) -> UInt8Array:
    """Rows alternate between a vector of aspects as complaints, and the same as praise."""
    layout, rows = layout_for(aspects), np.arange(2 * padded(aspects))
    sentiment, aspect = rows // LANES % 2, rows // (2 * LANES) * LANES + rows % LANES
    own, general = sentiment * aspects + aspect, layout.general + sentiment
    kinds = layout.background, general, own, layout.topics + aspect, layout.item
    return np.column_stack(np.broadcast_arrays(*kinds)).astype(np.uint8)


@hot
def draw_words(chain: Chain, start: int, end: int, coming: int) -> None:
    """Draw each word's outcome on its own. `coming` is the first word of the next review."""
    width = LANES * len(chain.vectors)
    for token in range(start, end):
        word, running = _word(chain, token), spread(0.0)
        for at in range(0, width, LANES):
            running += load(chain.counts, (word, at)) * load(chain.shares, at)
            store(chain.rows, (token - start + 1, at), running)
    _fill_uniforms(chain, start, end)
    for token in range(start, end):
        _fetch_count(chain, coming + token - start)
        uniform = chain.uniforms[np.uint64(token - start)]
        chain.outcomes[np.uint64(token)] = _draw(chain.rows, token - start + 1, width, uniform)


@hot
def draw_clauses(
    chain: Chain,
    layout: Layout,
    expected: Expectations,
    review: int,
    starts: Int64Array,
    odds: Float32Array,
    clauses: tuple[int, int],
    coming: int,
) -> None:
    """Draw each clause's aspect and sentiment with the switches summed out, then each switch."""
    first, last = clauses
    start, end = starts[first], starts[last]
    for at in range(np.uint64(end - start + 1)):
        chain.openings[at] = 0
    for clause in range(np.uint64(first), np.uint64(last)):
        chain.openings[np.uint64(starts[clause] - start)] += 1
    _multiply_likelihoods(chain, layout, start, end)

    aspects, spare = LANES * len(chain.aspect_vectors), end - start + 1
    for clause in range(np.uint64(first), np.uint64(last)):
        ending, sums = starts[clause + np.uint64(1)], spare + np.int64(clause) - first
        row, running = (ending - start) * (ending > starts[clause]), spread(0.0)
        for at in range(0, aspects, LANES):  # θ_umz p(s | r_umz), tilted by the clause's tone
            weights = load(expected.weights, (review, at))
            praise = load(expected.praise, (review, at)) * weights
            running += load(chain.rows, (row, at)) * (weights - praise)
            store(chain.rows, (sums, 2 * at), running)
            running += load(chain.rows, (row, aspects + at)) * (praise * odds[clause])
            store(chain.rows, (sums, 2 * at + LANES), running)
    _fill_uniforms(chain, -last, -first)  # the words have the counters from zero up
    for clause in range(np.uint64(last - first)):
        sums = spare + np.int64(clause)
        chain.drawn[clause] = _draw(chain.rows, sums, 2 * aspects, chain.uniforms[clause])
    _draw_switches(chain, start, end, coming)


@hot
def _multiply_likelihoods(chain: Chain, layout: Layout, start: int, end: int) -> None:
    """Put in each word's row the chance of its clause so far, by sentiment and aspect."""
    aspects, counts, shares = LANES * len(chain.aspect_vectors), chain.counts, chain.shares
    for row in range(1, end - start + 1):
        word = _word(chain, start + row - 1)
        before = (row - 1) * (chain.openings[np.uint64(row - 1)] == 0)
        neutral = _weight(chain, word, layout.background) + _weight(chain, word, layout.item)
        complaint = neutral + _weight(chain, word, layout.general)
        praise = neutral + _weight(chain, word, layout.general + 1)
        mass = spread(0.0)
        for at in range(0, aspects, LANES):
            topic = load(counts, (word, layout.topics + at)) * load(shares, layout.topics + at)
            for sentiment in range(2):
                column, place = sentiment * layout.aspects + at, sentiment * aspects + at
                own = load(counts, (word, column)) * load(shares, column)
                likelihood = own + topic + (praise if sentiment else complaint)
                product = load(chain.rows, (before, place)) * likelihood + _FLOOR
                store(chain.rows, (row, place), product)
                mass += product
        if not count_below(spread(_SMALL), mass) or count_below(spread(_LARGE), mass):
            scale = np.float32(1) / total(mass)
            for at in range(0, 2 * aspects, LANES):
                store(chain.rows, (row, at), load(chain.rows, (row, at)) * scale)


@hot
def _draw_switches(chain: Chain, start: int, end: int, coming: int) -> None:
    """Weigh each word's five outcomes, then draw in a loop that the compiler vectorises."""
    opened, words = 0, np.uint64(end - start)
    for at in range(words):
        _fetch_count(chain, coming + int(np.int64(at)))
        opened += chain.openings[at]
        word = np.uint32(chain.words[np.uint64(start) + at])
        drawn = chain.drawn[np.uint64(opened - 1)]
        chain.places[at], running = KINDS * drawn, np.float32(0)
        for kind in range(KINDS):
            running += _weight(chain, word, chain.choices[drawn, kind])
            chain.sums[kind, at] = running
    _fill_uniforms(chain, start, end)
    for at in range(words):
        target, place = chain.uniforms[at] * chain.sums[KINDS - 1, at], chain.places[at]
        for kind in range(KINDS - 1):
            place = np.int32(place + np.int32(chain.sums[kind, at] < target))
        chain.places[at] = place
    for at in range(words):
        chain.outcomes[np.uint64(start) + at] = chain.choices[0, np.uint32(chain.places[at])]


@hot
def _weight(chain: Chain, word: np.uint32, outcome: int) -> np.float32:
    """Return Eq. 13 for one outcome of a word."""
    return chain.counts[word, np.uint64(outcome)] * chain.shares[np.uint64(outcome)]  # type: ignore[no-any-return]


@hot
def _word(chain: Chain, token: int) -> np.uint32:
    """Return a token's word, and start fetching the counts of a later one."""
    coming = chain.words[np.uint64(min(token + _AHEAD, len(chain.words) - 1))]
    for at in range(0, LANES * len(chain.vectors), CACHE_LINE // 4):
        prefetch(chain.counts, (coming, at))
    return np.uint32(chain.words[np.uint64(token)])


@hot
def _fetch_count(chain: Chain, token: int) -> None:
    """Start fetching the count that a word of the next block will be taken out of."""
    at = np.uint64(min(token, len(chain.words) - 1))
    prefetch(chain.counts, (chain.words[at], chain.outcomes[at]))


@hot
def _fill_uniforms(chain: Chain, first: int, last: int) -> None:
    """Hash each counter into (0, 1), as SplitMix64 does, so that no draw waits for another."""
    for at in range(np.uint64(last - first)):
        mixed = chain.salt + (np.uint64(first) + at) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        whole = np.int32(np.int32(mixed >> np.uint64(41)) + 1)
        chain.uniforms[at] = np.float32(whole) * np.float32(_BELOW_ONE / 2**23)


@hot
def _draw(sums: Float32Array, row: int, width: int, uniform: np.float32) -> int:
    """Draw from weights that are summed vector by vector: first a lane, then a vector."""
    lanes = load(sums, (row, width - LANES))
    across = running_sum(lanes)
    target = spread(lane(across, LANES - 1) * uniform)
    column: int = count_below(across, target)
    drawn = column
    rest = min(lane(target - (across - lanes), column), lane(lanes, column))
    for at in range(0, width - LANES, LANES):
        drawn += LANES * (sums[np.uint64(row), np.uint64(at + column)] < rest)
    return drawn
