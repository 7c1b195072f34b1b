"""The company that words keep: which are used alike, and which go with which."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import BoolArray, Float64Array, Int64Array
from models_core.aspects.discovery.excerpt import Excerpt

_CONTEXTS = 2000  # the commonest words
_LEAST_LIKENESS = 0.12
_SEPARATION = 1.5
_LEAST_LIFT = 3.0
_PRIOR_CLAUSES = 8


class Company:
    """Words counted by clause."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt = excerpt
        self._clauses = excerpt.presence(excerpt.clauses)[:, : len(excerpt.vocabulary)]
        self._by_word = self._clauses.tocsc()
        self._contexts = self._clauses[:, :_CONTEXTS]

    def likeness(self, nouns: Int64Array) -> Float64Array:
        """Score each pair of nouns as names of one aspect: near 0 if unrelated, and at most 1."""
        together = (self._by_word[:, nouns].T @ self._contexts).toarray().astype(np.float64)
        together[nouns[:, None] == np.arange(together.shape[1])] = 0
        usual = (self._contexts.sum(axis=1) - 1) @ self._contexts
        usual /= max(usual.sum(), 1)
        surprise = np.log((together + 1) / (together.sum(axis=1, keepdims=True) * usual + 1))
        # "Great location" and "great value" are not alike for sharing "great".
        topical = 1 - abs(self._excerpt.vocabulary.valences[:_CONTEXTS])
        vectors = _unit_rows(np.maximum(surprise, 0) * usual**0.25 * topical)
        vectors = _unit_rows(vectors - vectors.mean(axis=0))
        return np.asarray(vectors @ vectors.T - _SEPARATION * self._listed_together(nouns))

    def _listed_together(self, nouns: Int64Array) -> Float64Array:
        """Correlate nouns over reviews, apart from their length and their sharing a clause.

        Aroma and taste are described alike, but a review has both. It has "aroma" or "nose".
        """
        reviews = self._excerpt.by_review
        lengths = np.asarray(reviews.sum(axis=1), np.float64)
        basis = np.linalg.qr(np.column_stack([np.ones_like(lengths), np.sqrt(lengths), lengths]))[0]
        present, in_clause = reviews[:, nouns], self._by_word[:, nouns]
        explained = present.T @ basis
        covariance = (present.T @ present).toarray() - explained @ explained.T
        spreads = np.sqrt(np.maximum(covariance.diagonal(), 1))
        apart = covariance - (in_clause.T @ in_clause).toarray()
        shared = np.where(covariance > 0, np.maximum(apart, 0), covariance)
        return np.asarray(shared / np.outer(spreads, spreads))

    def loyalty(self, groups: Sequence[Sequence[int]]) -> Float64Array:
        """Return the share of each word's clauses that hold a word of each group: (groups, words).

        It is 0 where the group is not the word's likeliest, or is not far likelier than chance.
        """
        held: BoolArray = np.array([self._by_word[:, list(g)].sum(axis=1) > 0 for g in groups])
        together = held.astype(np.float32) @ self._clauses
        shares = together / (self._clauses.sum(axis=0) + _PRIOR_CLAUSES)
        lifts = shares / held.mean(axis=1, keepdims=True).clip(1e-9)
        telling = (lifts >= _LEAST_LIFT) & (shares == shares.max(axis=0))
        return np.asarray(shares * telling, np.float64)


def cluster(
    likeness: Float64Array, weights: Float64Array, fixed: Sequence[Sequence[int]]
) -> list[list[int]]:
    """Merge groups by weighted average linkage. The fixed groups come first, and stay apart."""
    taken = {member for group in fixed for member in group}
    groups = [*map(list, fixed), *([one] for one in range(len(weights)) if one not in taken)]
    while len(groups) > max(len(fixed), 1):
        shares = np.zeros((len(groups), len(weights)))
        for row, group in zip(shares, groups, strict=True):
            row[group] = weights[group] / weights[group].sum()
        links = np.triu(shares @ likeness @ shares.T, 1)
        links[:, : len(fixed)] = 0
        kept, joining = np.unravel_index(links.argmax(), links.shape)
        if links[kept, joining] < _LEAST_LIKENESS:
            break
        groups[kept] += groups.pop(joining)
    return groups


def _unit_rows(rows: Float64Array) -> Float64Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9))
