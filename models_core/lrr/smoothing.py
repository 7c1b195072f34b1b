"""Draws a long document's strengths and weaknesses toward those of documents with like words.

The lexicon knows only the words that move the overall rating. "Shuttle" hardly does, but it turns
up where the location is faulted. A ridge regression from all of a document's words to the model's
own gaps between aspects picks such words up, and averages away the noise in the gaps.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np
import scipy  # which loads its solvers on first use, so that serving starts without them
from scipy.sparse import csr_array

from models_core.arrays import Float64Array
from models_core.lrr.documents import Documents

_RIDGE = 2.0  # times a document's mean squared distance from the average document
_SHORT = 200  # words. A shorter document's vocabulary says little about what kind it is


class Smoother(NamedTuple):
    """Predicts each aspect's gap from the document's mean rating."""

    intercepts: Float64Array  # (aspects,)
    weights: Float64Array  # (aspects, words)
    share: float  # of the way that a long document's gaps move to the predicted ones

    def smooth(self, documents: Documents, ratings: Float64Array) -> Float64Array:
        """Return ratings with smoothed gaps and the same means."""
        roots, trust = _profiles(documents)
        usual = _gaps(self.intercepts + roots @ self.weights.T)
        return ratings + self.share * trust[:, None] * (usual - _gaps(ratings))


def fit_smoother(documents: Documents, ratings: Float64Array, share: float) -> Smoother:
    """Learn from the ratings that the lexicon gives. No reviewer's marks are used."""
    roots, trust = _profiles(documents)
    shares = trust / (trust.sum() or 1)
    centre, mean_gaps = shares @ roots, shares @ _gaps(ratings)
    scales = np.sqrt(trust)
    centred = scipy.sparse.linalg.LinearOperator(  # without making the matrix dense
        shape=roots.shape,
        dtype=np.float64,
        matvec=lambda words: scales * (roots @ words - centre @ words),
        rmatvec=lambda rows: (scales * rows) @ roots - (scales @ rows) * centre,
    )
    damping = np.sqrt(_RIDGE * max(1 - centre @ centre, 1e-6))  # every profile has length 1
    targets = scales * (_gaps(ratings) - mean_gaps).T
    solve = partial(scipy.sparse.linalg.lsqr, centred, damp=damping, atol=1e-4, btol=1e-4)
    weights = np.array([solve(gaps)[0] for gaps in targets])
    return Smoother(mean_gaps - weights @ centre, weights, share)


def _profiles(documents: Documents) -> tuple[csr_array[np.float64], Float64Array]:
    """Return the square roots of each document's word frequencies, and how far to trust them."""
    roots = documents.by_document()
    lengths: Float64Array = roots.sum(axis=1)
    roots.data = np.sqrt(roots.data / lengths.repeat(np.diff(roots.indptr)))
    return roots, lengths / (lengths + _SHORT)


def _gaps(ratings: Float64Array) -> Float64Array:
    gaps: Float64Array = ratings - ratings.mean(axis=1, keepdims=True)
    return gaps
