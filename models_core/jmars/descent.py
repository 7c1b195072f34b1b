"""The M-step: descent on Eq. 14, one block at a time.

Given the items, the users are independent of one another, and the reverse. So each user takes a
Gauss-Newton step of their own, in parallel, then each item does, then the M_a. The model is
symmetric, so one kernel serves both sides, and folding in is the same kernel on one row.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array, starts_of
from models_core.compiled import even_shards, hot, in_parallel, kernel
from models_core.jmars.objective import Evidence, differentiate, fetch
from models_core.jmars.parameters import (
    BIAS,
    Pair,
    Parameters,
    Side,
    Vectors,
    fetch_row,
    fetch_user,
    room_for_pair,
    vectors_of,
)
from models_core.lanes import LANES, aligned_zeros, clamp, load, prefetch, spread, store, total

_AHEAD = 4  # reviews: how early one is fetched from memory
_SOLVER_SWEEPS = 2  # of Gauss-Seidel; the next step carries on from where they stop
_LONGEST_ASPECT_STEP = 1.0  # a softmax's curvature holds only nearby
_EMPHASIS_DAMPING = 0.5  # its step ignores how factors correlate


class Prior(NamedTuple):
    """The Gaussian priors of one side (Eq. 1 and 3)."""

    means: Float32Array  # (rows, factors); zero in the published model, but for b_0
    precisions: Float32Array  # (factors,)
    aspect_means: Float32Array  # (aspects,)
    aspect_precision: float


class Block(NamedTuple):
    """One side, with what it takes to improve it."""

    side: Side
    prior: Prior
    variances: Float32Array  # of each factor's posterior; each step writes them
    reviews: Int64Array  # row by row
    starts: Int64Array  # into `reviews`
    other: Side
    other_rows: Int32Array  # of each review
    other_variances: Float32Array  # zeros give the paper's point estimate


def group_by_row(rows: Int32Array | Int64Array, count: int) -> tuple[Int64Array, Int64Array]:
    """Return the reviews in order of their row, and where each row's reviews start."""
    return np.argsort(rows, kind="stable"), starts_of(np.bincount(rows, minlength=count))


class Derivatives(NamedTuple):
    """One row's gradient and curvature, and room to work them out."""

    gradient: Float32Array
    hessian: Float32Array
    aspect_gradient: Float32Array
    aspect_curvature: Float32Array
    slopes: Float32Array
    direction: Float32Array  # ∂r̂ / ∂factors
    doubt: Float32Array  # the penalty on each factor for the other side's uncertainty


def room_for_derivatives(vectors: Vectors) -> Derivatives:
    """Make one thread's room."""
    factors, aspects = (LANES * len(row) for row in vectors)
    shapes = [factors], [factors, factors], [aspects], [aspects], [2, aspects], [factors], [factors]
    return Derivatives(*(aligned_zeros(*shape) for shape in shapes))


def improve_side(parameters: Parameters, evidence: Evidence, block: Block, steps: int = 1) -> None:
    """Step each row but the average one, which stays at the prior's mean."""
    block.side.factors[0], block.side.aspects[0] = block.prior.means[0], block.prior.aspect_means
    block.variances[0] = 1 / block.prior.precisions

    vectors = vectors_of(parameters.emphasis)

    def improve(rows: tuple[int, int]) -> None:
        room = room_for_derivatives(vectors)
        _improve_rows(parameters, evidence, block, (rows[0] + 1, rows[1] + 1), steps, vectors, room)

    # A row's solve costs about as much as two of its reviews.
    work = block.starts[1:] - block.starts[1] + 2 * np.arange(len(block.starts) - 1)
    in_parallel(improve, even_shards(work))


@kernel
def _improve_rows(
    parameters: Parameters,
    evidence: Evidence,
    block: Block,
    rows: tuple[int, int],
    steps: int,
    vectors: Vectors,
    room: Derivatives,
) -> None:
    (factors, aspects), pair = block.side, room_for_pair(parameters.emphasis, vectors)
    width = LANES * len(pair.factor_vectors)
    for row in range(*rows):
        for _ in range(steps):
            differentiate_row(parameters, evidence, block, row, pair, room)
            for factor in range(width):
                block.variances[row, factor] = np.float32(1) / room.hessian[factor, factor]
            for _ in range(_SOLVER_SWEEPS):
                for factor in range(width):
                    move = room.gradient[factor] * block.variances[row, factor]
                    factors[row, factor] -= move
                    for at in range(0, width, LANES):
                        change = load(room.hessian, (factor, at)) * move
                        store(room.gradient, at, load(room.gradient, at) - change)
            _step_aspects(aspects, row, block.prior, pair, room)


@hot
def _step_aspects(
    aspects: Float32Array, row: int, prior: Prior, pair: Pair, room: Derivatives
) -> None:
    width, drift = LANES * len(pair.aspect_vectors), spread(0.0)
    real = spread(0.0)
    for at in range(0, width, LANES):
        moves = load(room.aspect_gradient, at) / load(room.aspect_curvature, at)
        moved = load(aspects, (row, at)) - clamp(moves, _LONGEST_ASPECT_STEP)
        store(aspects, (row, at), moved)
        drift += moved - load(prior.aspect_means, at)
        real += load(pair.real, at)
    # A softmax ignores a common shift, so the prior alone decides it.
    shift = total(drift) / total(real)
    for at in range(0, width, LANES):
        store(aspects, (row, at), load(aspects, (row, at)) - load(pair.real, at) * shift)


@hot
def differentiate_row(
    parameters: Parameters,
    evidence: Evidence,
    block: Block,
    row: int,
    pair: Pair,
    room: Derivatives,
) -> None:
    """Put the derivatives of Eq. 14 by one user's or item's parameters in `room`."""
    factors, aspects = LANES * len(pair.factor_vectors), LANES * len(pair.aspect_vectors)
    prior, zero = block.prior, spread(0.0)
    for at in range(0, factors, LANES):
        distance = load(block.side.factors, (row, at)) - load(prior.means, (row, at))
        store(room.gradient, at, distance * load(prior.precisions, at))
        store(room.doubt, at, zero)
        for factor in range(factors):
            store(room.hessian, (factor, at), zero)
    for at in range(0, aspects, LANES):
        distance = load(block.side.aspects, (row, at)) - load(prior.aspect_means, at)
        store(room.aspect_gradient, at, distance * prior.aspect_precision)
        store(room.aspect_curvature, at, spread(prior.aspect_precision))

    for position in range(block.starts[row], block.starts[row + 1]):
        _fetch_ahead(parameters, evidence, block, position, pair)
        review = np.uint64(block.reviews[position])
        other = block.other_rows[review]
        overall, curvature, mentions = differentiate(
            parameters, evidence, review, pair, room.slopes
        )
        for at in range(0, factors, LANES):
            # Even and odd aspects have sums of their own, so that neither waits for the other.
            mean_emphasis = pull = odd_emphasis = odd_pull = zero
            for aspect in range(np.uint64(0), np.uint64(len(parameters.emphasis)), np.uint64(2)):
                even, odd = load(pair.emphasis, (aspect, at)), load(pair.emphasis, (aspect + 1, at))
                mean_emphasis += even * pair.weights[aspect]
                pull += even * room.slopes[0, aspect]
                odd_emphasis += odd * pair.weights[aspect + np.uint64(1)]
                odd_pull += odd * room.slopes[0, aspect + np.uint64(1)]
            mean_emphasis, pull = mean_emphasis + odd_emphasis, pull + odd_pull
            theirs = load(block.other.factors, (other, at))
            store(room.gradient, at, load(room.gradient, at) + pull * theirs)
            store(room.direction, at, mean_emphasis * theirs)
            doubt = mean_emphasis * mean_emphasis * load(block.other_variances, (other, at))
            store(room.doubt, at, load(room.doubt, at) + doubt * curvature)
        room.direction[BIAS] = 1
        of_bias = zero
        for at in range(0, aspects, LANES):
            of_bias += load(room.slopes, (0, at))
            gradient = load(room.aspect_gradient, at) + load(room.slopes, (1, at))
            store(room.aspect_gradient, at, gradient)
            apart = load(pair.by_aspect, at) - overall
            bend = load(pair.weights, at) * (apart * apart * curvature + mentions)
            store(room.aspect_curvature, at, load(room.aspect_curvature, at) + bend)
        room.gradient[BIAS] += total(of_bias)
        for at in range(0, factors, LANES):
            scaled = load(room.direction, at) * curvature
            for factor in range(factors):
                product = scaled * room.direction[factor]
                store(room.hessian, (factor, at), load(room.hessian, (factor, at)) + product)

    # Averaging the loss over the other side's posterior adds a ridge (variational Bayes).
    for factor in range(factors):
        room.gradient[factor] += room.doubt[factor] * block.side.factors[row, factor]
        room.hessian[factor, factor] += room.doubt[factor] + prior.precisions[factor]


@hot
def _fetch_ahead(
    parameters: Parameters, evidence: Evidence, block: Block, position: int, pair: Pair
) -> None:
    """Fetch a later review, and for a sooner one, which has arrived, the other side's row."""
    last = len(block.reviews) - 1
    fetch(evidence, block.reviews[np.uint64(min(position + 2 * _AHEAD, last))], pair)
    sooner = np.uint64(block.reviews[np.uint64(min(position + _AHEAD, last))])
    fetch_row(block.other, block.other_rows[sooner], pair)
    prefetch(block.other_variances, (block.other_rows[sooner], 0))


def emphasis_derivatives(parameters: Parameters, evidence: Evidence) -> Float32Array:
    """Return the gradient of the reviews' losses by the M_a, and a bound on its curvature."""

    def differentiate_shard(reviews: tuple[int, int]) -> Float32Array:
        vectors = vectors_of(parameters.emphasis)
        sums = np.zeros((2, *parameters.emphasis.shape), np.float32)
        _sum_emphasis(
            parameters, evidence, reviews, vectors, room_for_derivatives(vectors).slopes, sums
        )
        return sums

    shards = even_shards(np.arange(len(evidence.ratings) + 1))
    return np.asarray(sum(in_parallel(differentiate_shard, shards)))


def improve_emphasis(
    parameters: Parameters, evidence: Evidence, mean: float, precision: float
) -> None:
    """Step the M_a, under a Gaussian prior. The bias column and the padding stay at zero."""
    gradient, curvature = emphasis_derivatives(parameters, evidence)
    emphasis = parameters.emphasis
    moves = (gradient + precision * (emphasis - mean)) / (curvature + precision)
    emphasis -= _EMPHASIS_DAMPING * moves * emphasis.any(axis=0)


@kernel
def _sum_emphasis(
    parameters: Parameters,
    evidence: Evidence,
    reviews: tuple[int, int],
    vectors: Vectors,
    slopes: Float32Array,
    sums: Float32Array,
) -> None:
    pair = room_for_pair(parameters.emphasis, vectors)
    for review in range(*reviews):
        fetch_user(parameters, evidence.users, review, pair)
        _, curvature, _ = differentiate(parameters, evidence, np.uint64(review), pair, slopes)
        for at in range(0, LANES * len(pair.factor_vectors), LANES):
            products = load(pair.products, at)
            squares = products * products * curvature
            for aspect in range(len(parameters.emphasis)):
                gradient, bound = (0, aspect, at), (1, aspect, at)
                store(sums, gradient, load(sums, gradient) + products * slopes[0, aspect])
                store(sums, bound, load(sums, bound) + squares * pair.weights[aspect])
