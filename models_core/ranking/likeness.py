"""An item's likeness is its audience vector and then its text vector. A listing can stand in."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, UInt32Array
from models_core.ranking.labels import Labels, listing_text
from models_core.ranking.matrices import Sparse, directions_of
from models_core.ranking.profiles import Profiles
from models_core.ranking.shelf import AUDIENCE, TEXT
from models_core.reviews import Listing
from models_core.text.corpus import Vocabulary

_MOST_KIN = 128  # items that stand for a label
_LISTING_TRUST = 0.3  # of a listing that is read as if it were a review
_ROUNDING = 1e-6


class TextSpace(NamedTuple):
    """Profiles, without the direction that all texts share, which would make everything alike."""

    profiles: Profiles
    usual: Float32Array

    def vectors(self, profiles: Float32Array) -> Float32Array:
        """Return a vector of length 1 for each profile, or 0 if nothing sets it apart."""
        apart = (profiles - (profiles @ self.usual)[:, None] * self.usual)[:, : TEXT - AUDIENCE]
        distinct = np.vecdot(apart, apart) > _ROUNDING * np.vecdot(profiles, profiles)
        return directions_of(apart * distinct[:, None])

    def read(self, bags: Sparse) -> Float32Array:
        """Return the vector of each row of word counts."""
        return self.vectors(self.profiles.project(bags))

    def read_listings(
        self, vocabulary: Vocabulary, listings: Sequence[Listing], rows: Sequence[int]
    ) -> Float32Array:
        """Return the vectors of some listings, as if they were reviews."""
        corpus = vocabulary.encode([listing_text(listings[row]) for row in rows])
        return self.read(corpus.bags(len(vocabulary)))


def fill_gaps(
    likeness: Float32Array,
    slots: UInt32Array,
    labels: Labels,
    trained: Callable[[Int32Array], Float32Array],
    read_listings: Callable[[Sequence[int]], Float32Array],
) -> None:
    """Guess the vectors that some rows lack, from trained items' likeness and their own listing."""
    missing = np.column_stack([~part.any(axis=1) for part in np.hsplit(likeness, [AUDIENCE])])
    rows = np.flatnonzero(missing.any(axis=1))
    if len(rows):
        guesses = _mean_of_kin(slots[rows], labels, trained)
        guesses[:, AUDIENCE:] += _LISTING_TRUST * read_listings(rows.tolist())
        likeness[rows] += guesses * missing[rows].repeat([AUDIENCE, TEXT - AUDIENCE], axis=1)


def _mean_of_kin(
    slots: UInt32Array, labels: Labels, trained: Callable[[Int32Array], Float32Array]
) -> Float32Array:
    """Average the items that share each row's labels. A rare label says more than a common one."""
    used, places = np.unique(slots, return_inverse=True)
    means, trust = np.zeros((len(used), TEXT), np.float32), np.zeros(len(used), np.float32)
    for at, label in enumerate(used.tolist()):
        bearers = labels.items.row(label).targets
        kin = trained(bearers[:: 1 + len(bearers) // _MOST_KIN])
        if described := np.count_nonzero(kin.any(axis=1)):
            means[at], trust[at] = kin.sum(axis=0) / described, len(bearers) ** -0.5
    shares = trust[places] / (trust[places].sum(axis=1, keepdims=True) + np.float32(1e-9))
    return np.asarray(sum(s[:, None] * means[p] for s, p in zip(shares.T, places.T, strict=True)))
