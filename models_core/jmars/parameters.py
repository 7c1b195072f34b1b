"""The rating model (Eq. 1 to 6), on standardised ratings.

Row 0 of each side is the average user or item, so number n is in row n + 1 and UNKNOWN in row 0.
Rows are padded with zeros to whole vectors.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import hot, inlined, kernel
from models_core.lanes import LANES, exp, load, prefetch, spread, store, total, unrolled

_AHEAD = 8  # pairs: how early a user is fetched from memory
BIAS = 0  # the column of `factors` that holds b_u or b_m


class Side(NamedTuple):
    """The parameters of all users, or of all items."""

    factors: Float32Array  # the bias, then v
    aspects: Float32Array  # θ_u or θ_m (Eq. 3)


class Parameters(NamedTuple):
    """Θ of section 4.2. The common bias b_0 is the mean of the items' prior."""

    users: Side
    items: Side
    emphasis: Float32Array  # (aspects, factors): the diagonals of M_a; zero in the bias column
    offsets: Float32Array  # (items, aspects): added to Eq. 2; zero in the published model


class Ratings(NamedTuple):
    """What the model says of some pairs of a user and an item."""

    weights: Float32Array  # (pairs, aspects): θ_um (Eq. 4)
    by_aspect: Float32Array  # (pairs, aspects): r_uma (Eq. 2)
    overall: Float32Array  # r̂_um (Eq. 5)


class Vectors(NamedTuple):
    """Those that make up a row of factors, and of aspects. Kernels are compiled for each count."""

    factors: tuple[int, ...]
    aspects: tuple[int, ...]


def vectors_of(emphasis: Float32Array) -> Vectors:
    """Count the vectors in a model's rows."""
    aspects, factors = emphasis.shape
    return Vectors(unrolled(factors), unrolled(aspects))


class Pair(NamedTuple):
    """Room for the terms of one pair, and what the kernels need to work them out."""

    weights: Float32Array
    by_aspect: Float32Array
    products: Float32Array  # v_u ∘ v_m
    emphasis: Float32Array  # with a row for each aspect of the padding too
    emphasis_by_factor: Float32Array  # transposed, so that aspects lie along vectors
    real: Float32Array  # 1 for each aspect and 0 for the padding
    factor_vectors: tuple[int, ...]
    aspect_vectors: tuple[int, ...]


@inlined
def room_for_pair(emphasis: Float32Array, vectors: Vectors) -> Pair:
    """Make one thread's room."""
    aspects, factors = emphasis.shape
    width = LANES * len(vectors.aspects)
    by_factor, real = np.zeros((factors, width), np.float32), np.zeros(width, np.float32)
    by_row = np.zeros((width, factors), np.float32)
    for aspect in range(aspects):
        real[aspect] = 1
        for factor in range(factors):
            by_row[aspect, factor] = by_factor[factor, aspect] = emphasis[aspect, factor]
    weights, by_aspect = np.zeros(width, np.float32), np.zeros(width, np.float32)
    products = np.zeros(factors, np.float32)
    return Pair(weights, by_aspect, products, by_row, by_factor, real, vectors[0], vectors[1])


def rate(parameters: Parameters, user_rows: Int32Array, item_rows: Int32Array) -> Ratings:
    """Work out Eq. 2, 4 and 5 for each pair of rows."""
    return rate_rows(parameters, user_rows, item_rows, vectors_of(parameters.emphasis))


@kernel
def rate_rows(
    parameters: Parameters, users: Int32Array, items: Int32Array, vectors: Vectors
) -> Ratings:
    """The same, for other kernels."""
    pair, count = room_for_pair(parameters.emphasis, vectors), len(users)
    weights = np.empty((count, len(pair.real)), np.float32)
    by_aspect, overall = np.empty_like(weights), np.empty(count, np.float32)
    for index in range(count):
        fetch_user(parameters, users, index, pair)
        overall[index] = rate_pair(parameters, users[index], items[index], pair)
        for at in range(0, LANES * len(pair.aspect_vectors), LANES):
            store(weights, (index, at), load(pair.weights, at))
            store(by_aspect, (index, at), load(pair.by_aspect, at))
    return Ratings(weights, by_aspect, overall)


@hot
def fetch_user(parameters: Parameters, users: Int32Array, index: int, pair: Pair) -> None:
    """Fetch a later pair's user. Users are the many, and seldom in the cache."""
    fetch_row(parameters.users, users[np.uint64(min(index + _AHEAD, len(users) - 1))], pair)


@hot
def fetch_row(side: Side, row: int, pair: Pair) -> None:
    """Start to bring a user's or an item's parameters into the cache."""
    for at in (0, LANES * len(pair.factor_vectors) - 1):
        prefetch(side.factors, (row, at))
    for at in (0, LANES * len(pair.aspect_vectors) - 1):
        prefetch(side.aspects, (row, at))


@hot
def rate_pair(parameters: Parameters, user: int, item: int, pair: Pair) -> float:
    """Fill in `pair`, and return r̂_um."""
    users, items = parameters.users, parameters.items
    factors, aspects = LANES * len(pair.factor_vectors), LANES * len(pair.aspect_vectors)
    for at in range(0, factors, LANES):
        store(pair.products, at, load(users.factors, (user, at)) * load(items.factors, (item, at)))
    biases = users.factors[np.uint32(user), BIAS] + items.factors[np.uint32(item), BIAS]
    mass = weighted = spread(0.0)
    for at in range(0, aspects, LANES):
        odd, even = load(parameters.offsets, (item, at)), spread(biases)
        for factor in range(0, factors, 2):  # two sums, so that neither waits for the other
            even += load(pair.emphasis_by_factor, (factor, at)) * pair.products[factor]
            odd += load(pair.emphasis_by_factor, (factor + 1, at)) * pair.products[factor + 1]
        interest = load(users.aspects, (user, at)) + load(items.aspects, (item, at))
        weights = exp(interest) * load(pair.real, at)
        store(pair.by_aspect, at, odd + even)
        store(pair.weights, at, weights)
        mass += weights
        weighted += weights * (odd + even)
    share = np.float32(1) / total(mass)
    for at in range(0, aspects, LANES):
        store(pair.weights, at, load(pair.weights, at) * share)
    return total(weighted) * share  # type: ignore[no-any-return]
