"""The linear algebra that the signals share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array, Int32Array, Int64Array
from models_core.compiled import even_shards, in_parallel

if TYPE_CHECKING:
    Sparse = csr_array[np.float32, tuple[int, int]]
else:
    Sparse = csr_array

_SPARE_DIRECTIONS = 16
_POWER_STEPS = 3
_SMALLEST_SHARD = 100_000  # entries
_NULL = 1e-11  # of the largest eigenvalue: below this lies only float32's rounding


def product(sparse: Sparse, dense: Float32Array) -> Float32Array:
    """Return sparse @ dense."""
    return np.asarray(sparse @ dense, np.float32)


def membership(groups: Int32Array, count: int) -> Sparse:
    """Return the matrix that adds rows up by group. A row of a negative group is left out."""
    rows = np.flatnonzero(groups >= 0).astype(np.int32)
    ones = np.ones(len(rows), np.float32)
    return csr_array((ones, (groups[rows], rows)), shape=(count, len(groups)))


def with_values(matrix: Sparse, values: np.ndarray) -> Sparse:
    """Return a matrix with other values in the same places."""
    parts = values.astype(np.float32, copy=False), matrix.indices, matrix.indptr
    return csr_array(parts, shape=matrix.shape)


def counts_of(matrix: Sparse) -> tuple[Int64Array, Int64Array]:
    """Return how many entries each row holds, and each column."""
    columns = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.diff(matrix.indptr).astype(np.int64), columns


def by_row(matrix: Sparse, values: np.ndarray) -> np.ndarray:
    """Give each stored entry the value of its row."""
    return values.repeat(np.diff(matrix.indptr))


def unit_rows(matrix: Sparse) -> Sparse:
    """Scale each row that is not zero to length 1."""
    lengths = np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1) + np.float32(1e-12))
    return with_values(matrix, matrix.data / by_row(matrix, lengths))


def directions_of(vectors: Float32Array) -> Float32Array:
    """Scale each dense row that is not zero to length 1."""
    return np.asarray(vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-12)[..., None], np.float32)


def leading_directions(matrix: Sparse, count: int, seed: int) -> tuple[Float32Array, Float32Array]:
    """Return the first right singular vectors as columns, and their singular values.

    This is subspace iteration (Halko, Martinsson and Tropp, 2011). Beyond the rank, both are zero.
    """
    starts = matrix.indptr.astype(np.int64)
    blocks = [matrix[first:last] for first, last in even_shards(starts, _SMALLEST_SHARD)]
    shape = (matrix.shape[1], count + _SPARE_DIRECTIONS)
    basis = np.random.default_rng(seed).standard_normal(shape, np.float32)

    def there_and_back(block: Sparse) -> Float32Array:
        return np.asarray(block.T @ (block @ basis), np.float32)

    for _ in range(_POWER_STEPS):
        stretched = np.add.reduce(in_parallel(there_and_back, blocks), dtype=np.float64)
        squares, turns = np.linalg.eigh(stretched.T @ stretched)
        squares = np.where(squares > _NULL * squares[-1], squares, 0)[::-1]
        scales = (squares > 0) / np.sqrt(squares + (squares == 0))
        basis = stretched.astype(np.float32) @ (turns[:, ::-1] * scales).astype(np.float32)
    return np.ascontiguousarray(basis[:, :count]), (squares[:count] ** 0.25).astype(np.float32)
