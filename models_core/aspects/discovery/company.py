"""The company that words keep: which are used alike, and which go with which."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import BoolArray, Float64Array, Int64Array
from models_core.aspects.discovery.excerpt import Excerpt

_CONTEXTS = 2000  # the commonest words
_LEAST_LIKENESS = 0.12  # for two groups to merge. Bed and bathroom have 0.2; food and price 0.1
_LEAST_LEAD = 0.15  # of a noun's likeness to its own group, over any other
_ALTERNATIVES = 0.8  # times the reviews that chance would give both words
# A loyal word raises the odds of its group by this factor, and is in this share of its clauses.
_LEAST_LIFT, _LEAST_SHARE = 4.0, 0.005
_PRIOR_CLAUSES = 8  # without the group, so that a rare word cannot be very loyal


class Company:
    """Words counted by clause."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt = excerpt
        self._clauses = excerpt.by_clause[:, : len(excerpt.vocabulary)]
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
        return vectors @ vectors.T

    def are_alternatives(self, first: int, second: int) -> bool:
        """Whether a review tends to have one word or the other, as with "taste" and "flavour"."""
        reviews = self._excerpt.by_review
        both = (reviews[:, [first, second]].sum(axis=1) == 2).sum()
        by_chance = self._excerpt.reach[[first, second]].prod() / reviews.shape[0]
        return bool(both < _ALTERNATIVES * by_chance)

    def loyalty(self, groups: Sequence[Sequence[int]]) -> Float64Array:
        """Return the share of each word's clauses that hold a word of each group: (groups, words).

        It is 0 where the group is not the word's likeliest, or is not far likelier than chance.
        """
        held: BoolArray = np.array([self._by_word[:, list(g)].sum(axis=1) > 0 for g in groups])
        together = held.astype(np.float32) @ self._clauses
        shares = together / (self._clauses.sum(axis=0) + _PRIOR_CLAUSES)
        chance = held.mean(axis=1, keepdims=True)
        telling = shares * (1 - chance) >= _LEAST_LIFT * chance * (1 - shares)  # in odds
        telling &= shares == shares.max(axis=0)
        telling &= together >= np.maximum(2, _LEAST_SHARE * held.sum(axis=1, keepdims=True))
        return np.asarray(shares * telling, np.float64)


def cluster(
    likeness: Float64Array, weights: Float64Array, fixed: Sequence[Sequence[int]]
) -> list[list[int]]:
    """Merge groups by weighted average linkage. The fixed groups come first, and stay apart."""
    taken = {member for group in fixed for member in group}
    groups = [*map(list, fixed), *([one] for one in range(len(weights)) if one not in taken)]
    while len(groups) > max(len(fixed), 1):
        shares = _shares(groups, weights)
        links = np.triu(shares @ likeness @ shares.T, 1)
        links[:, : len(fixed)] = 0
        kept, joining = np.unravel_index(links.argmax(), links.shape)
        if links[kept, joining] < _LEAST_LIKENESS:
            break
        groups[kept] += groups.pop(joining)

    # "Malt" is as much like aroma as like taste, so it would mislead as a seed of either.
    links = _shares(groups, weights) @ likeness
    rivals = np.sort(links, axis=0)[-2] if len(groups) > 1 else np.zeros_like(weights)
    clear = links - rivals >= _LEAST_LEAD
    clear[:, list(taken)] = True
    return [[one for one in group if row[one]] for row, group in zip(clear, groups, strict=True)]


def _shares(groups: Sequence[list[int]], weights: Float64Array) -> Float64Array:
    shares = np.zeros((len(groups), len(weights)))
    for row, group in zip(shares, groups, strict=True):
        row[group] = weights[group] / weights[group].sum()
    return shares


def _unit_rows(rows: Float64Array) -> Float64Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9))
