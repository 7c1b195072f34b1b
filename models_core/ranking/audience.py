"""Who reviews what: each item's closest neighbours, and a vector for the rest of the pattern."""

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array, Int32Array, starts_of
from models_core.compiled import even_shards, in_parallel, kernel
from models_core.ranking.links import Links, best, links_of
from models_core.ranking.matrices import (
    Sparse,
    by_row,
    counts_of,
    directions_of,
    leading_directions,
    product,
    with_values,
)
from models_core.ranking.shelf import AUDIENCE

_NEIGHBOURS = 48
_MOST_PAIRED = 1_000  # of a user's items, since pairs grow as the square
_DOUBT = 3.0  # reviews: added to an item's count, so that one shared reviewer is no strong tie
_DAMPING = 0.25  # the power of its count that a busy user or a popular item is divided by
_SPECTRUM = 0.75  # the power of its singular value that a direction is weighted by
_RIDGE = 0.15  # of the text vectors' mean variance


def reviewed_matrix(users: Int32Array, items: Int32Array, item_count: int) -> Sparse:
    """Return a row of ones for each user who ties two items or more together."""
    named = users >= 0
    ones = np.ones(np.count_nonzero(named), np.float32)
    shape = (int(users.max(initial=0)) + 1, item_count)
    matrix = csr_array((ones, (users[named], items[named])), shape=shape)
    return matrix[np.flatnonzero(np.diff(matrix.indptr) > 1)]


def audience_vectors(reviewed: Sparse, seed: int) -> Float32Array:
    """Return vectors that point the same way for items that the same kind of people review."""
    activity, popularity = counts_of(reviewed)
    damped = (by_row(reviewed, activity + 1) * (popularity + 1)[reviewed.indices]) ** -_DAMPING
    vectors, values = leading_directions(with_values(reviewed, damped), AUDIENCE, seed)
    return directions_of(vectors * values**_SPECTRUM)


def fit_companions(reviewed: Sparse, texts: Float32Array) -> Float32Array:
    """Return the map from an item's text vector to those of the items reviewed along with it.

    It regresses the ties between items on both their texts, so guitars lead to strings and picks
    even where no reviewer ties this guitar to any.
    """
    activity, popularity = counts_of(reviewed)
    votes = by_row(reviewed, activity**-_DAMPING) / np.sqrt(popularity + _DOUBT)[reviewed.indices]
    ties = with_values(reviewed, votes)
    own = with_values(reviewed, votes**2).sum(axis=0)[:, None] * texts  # none is its own companion
    together = texts.T @ (ties.T @ product(ties, texts) - own)
    spread = texts.T @ texts
    penalty = 1 + _RIDGE * spread.diagonal().mean()
    whitening = np.linalg.inv(spread + penalty * np.eye(len(spread)))
    return np.asarray(whitening @ together @ whitening, np.float32)


def find_neighbours(reviewed: Sparse, seed: int) -> Links:
    """Link each item to those that its reviewers most often review too."""
    by_user = _thinned(reviewed, seed)
    activity, reviewers = counts_of(by_user)
    votes = with_values(by_user, by_row(by_user, activity) ** (-2 * _DAMPING))
    by_item = links_of(votes.T.tocsr())
    popularity = (reviewers + _DOUBT).astype(np.float32)
    work = starts_of(activity[by_item.targets])[by_item.starts]
    shards = in_parallel(
        lambda shard: _neighbours(by_item, links_of(votes), popularity**-_DAMPING, *shard),
        even_shards(work),
    )
    targets, weights = (np.concatenate(parts) for parts in zip(*shards, strict=True))
    weights /= np.sqrt(popularity)[:, None]
    found = weights > 0
    if found.any():  # so that one default weight suits a sparse site and a dense one
        weights /= np.average(weights[:, 0], weights=reviewers)
    return Links(starts_of(found.sum(axis=1)), targets[found], weights[found])


def _thinned(reviewed: Sparse, seed: int) -> Sparse:
    activity = by_row(reviewed, np.diff(reviewed.indptr))
    kept = np.random.default_rng(seed).random(reviewed.nnz) * activity < _MOST_PAIRED
    thinned = with_values(reviewed, kept).copy()
    thinned.eliminate_zeros()
    return thinned


@kernel
def _neighbours(
    by_item: Links, by_user: Links, discounts: Float32Array, first: int, last: int
) -> tuple[Int32Array, Float32Array]:
    targets = np.zeros((last - first, _NEIGHBOURS), np.int32)
    weights = np.zeros((last - first, _NEIGHBOURS), np.float32)
    votes, ties = np.zeros((2, len(discounts)), np.float32)
    met = np.empty(len(discounts) + 1, np.int32)
    for item in range(first, last):
        count = 0
        for user in by_item.targets[by_item.starts[item] : by_item.starts[item + 1]]:
            for at in range(np.uint64(by_user.starts[user]), np.uint64(by_user.starts[user + 1])):
                other = np.uint32(by_user.targets[at])
                met[np.uint64(count)] = other
                count += votes[other] == 0
                votes[other] += by_user.weights[at]
        for at in range(count):
            ties[at] = votes[met[at]] * discounts[met[at]] * (met[at] != item)
            votes[met[at]] = 0
        for rank, at in enumerate(best(ties[:count], _NEIGHBOURS)):
            targets[item - first, rank], weights[item - first, rank] = met[at], ties[at]
    return targets, weights
