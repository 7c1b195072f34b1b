import numpy as np
from scipy.sparse import csr_array

from models_core.ranking.matrices import leading_directions


def test_leading_directions_are_the_singular_vectors_and_zero_beyond_the_rank():
    rng = np.random.default_rng(0)
    dense = (rng.normal(size=(60, 5)) @ rng.normal(size=(5, 40))).astype(np.float32)
    _, values, vectors = np.linalg.svd(dense)
    directions, found = leading_directions(csr_array(dense), 8, seed=0)
    np.testing.assert_allclose(found, [*values[:5], 0, 0, 0], rtol=1e-4)
    np.testing.assert_allclose(np.abs(vectors[:5] @ directions), np.eye(5, 8), atol=1e-3)
