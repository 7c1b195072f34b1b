"""The sparse linear algebra that the signals share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array

if TYPE_CHECKING:
    Sparse = csr_array[np.float32, tuple[int, int]]
else:
    Sparse = csr_array

_SPARE_DIRECTIONS = 16
_POWER_STEPS = 2


def product(sparse: Sparse, dense: Float32Array) -> Float32Array:
    """Return sparse @ dense."""
    return np.asarray(sparse @ dense, np.float32)


def unit_rows(matrix: Sparse) -> Sparse:
    """Scale each row that is not zero to length 1."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    lengths = np.sqrt(np.bincount(rows, matrix.data**2) + 1e-12).astype(np.float32)
    return csr_array((matrix.data / lengths[rows], matrix.indices, matrix.indptr), matrix.shape)


def leading_directions(matrix: Sparse, count: int, seed: int) -> Float32Array:
    """Return the first right singular vectors as columns (Halko, Martinsson and Tropp, 2011)."""
    shape = (matrix.shape[0], count + _SPARE_DIRECTIONS)
    left = np.random.default_rng(seed).standard_normal(shape, np.float32)
    transposed = matrix.T.tocsr()
    for _ in range(_POWER_STEPS):
        left = _orthonormal(product(matrix, product(transposed, left)))
    return np.ascontiguousarray(_orthonormal(product(transposed, left))[:, :count])


def _orthonormal(columns: Float32Array) -> Float32Array:
    """Return the left singular vectors, largest first, and zeros in place of the null ones."""
    precise = columns.astype(np.float64)
    squares, turns = np.linalg.eigh(precise.T @ precise)
    scales = np.where(squares > 1e-11 * squares[-1], np.maximum(squares, 1e-30) ** -0.5, 0)
    return np.asarray(precise @ (turns * scales)[:, ::-1], np.float32)
