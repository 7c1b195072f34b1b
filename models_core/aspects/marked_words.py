"""What reviewers' aspect marks teach about words, for the reviews that carry none."""

import numpy as np
import scipy.sparse  # loads `linalg` on first use, which serving never makes

from models_core.arrays import BoolArray, Float32Array
from models_core.ranking.matrices import Sparse, product, unit_rows
from models_core.text.corpus import Corpus

_PENALTY = 3.0  # in reviews, whose words have a length of 1
_MOST_REVIEWS = 100_000


def learn_word_gaps(corpus: Corpus, misses: Float32Array, marked: BoolArray) -> Float32Array:
    """Regress what tone leaves unexplained in the marks on the words. Returns (words, aspects)."""
    words = int(corpus.words.max(initial=-1)) + 1
    weights, features = np.zeros((words, misses.shape[1]), np.float32), _features(corpus, words)
    for aspect in np.flatnonzero(marked.any(axis=0) & (words > 0)):
        rows = np.flatnonzero(marked[:, aspect])[-_MOST_REVIEWS:]
        solution = scipy.sparse.linalg.lsqr(
            features[rows], misses[rows, aspect], np.sqrt(_PENALTY), atol=1e-3, btol=1e-3
        )
        weights[:, aspect] = solution[0]
    return weights


def word_gaps(corpus: Corpus, weights: Float32Array) -> Float32Array:
    """Return what each review's words add to each aspect. With no weights, that is nothing."""
    if not len(weights):
        return np.zeros((len(corpus.text_starts) - 1, weights.shape[1]), np.float32)
    return product(_features(corpus, len(weights)), weights)


def _features(corpus: Corpus, words: int) -> Sparse:
    bags = corpus.bags(words)
    np.sqrt(bags.data, out=bags.data)
    return unit_rows(bags)
