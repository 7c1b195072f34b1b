"""The words that are particular to an item or a user, and the index that finds items by them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.ranking.labels import Labelling, Labels
from models_core.ranking.links import NOTHING, Links, Weighted, strongest
from models_core.ranking.matrices import Sparse, by_row, membership, with_values

_ITEMS_PER_WORD = 256
_WORDS_PER_USER = 32
_WORDS_PER_CHANGED_ITEM = 256
_CHANCE_USES = 2.0  # added to the uses that are seen and expected, so that one use says little
_LEAST_LIFT = 0.01  # a word that is used at all can be searched for

Term = int | str  # a reviewer's word by its number, or a label


class Terms(NamedTuple):
    """What an item can be found by, or what a query looks for."""

    words: Weighted
    labels: Labelling

    def weighted(self) -> Iterator[tuple[Term, float]]:
        """Yield each term and its weight."""
        yield from zip(self.words.targets.tolist(), self.words.weights.tolist(), strict=True)
        yield from ((label, 1.0) for label in self.labels)


@dataclass(frozen=True)
class Index:
    """Items by word and by label. One thread may `put` while others `match`."""

    word_shares: Float32Array  # of all reviews, that use each word
    items: Links  # for each word, those that it is most particular to
    labels: Labels
    _changed: dict[int, Terms] = field(default_factory=dict, compare=False)
    _added: dict[Term, dict[int, float]] = field(default_factory=dict, compare=False)

    def of_users(self, users: Int32Array, count: int, bags: Sparse) -> Links:
        """Return each user's most particular words. Reviews of a negative user are left out."""
        return strongest(_lifts(users, count, bags, self.word_shares), _WORDS_PER_USER)

    def of_item(self, bags: Sparse) -> Weighted:
        """Return the most particular words of an item with these reviews."""
        lifts = _lifts(np.zeros(bags.shape[0], np.int32), 1, bags, self.word_shares)
        return strongest(lifts, _WORDS_PER_CHANGED_ITEM).row(0)

    def put(self, item: int, terms: Terms | None) -> None:
        """Find an item by these terms and no others from now on."""
        terms = terms or Terms(NOTHING, ())
        before, self._changed[item] = self._changed.get(item), terms
        now = dict(terms.weighted())
        for term, weight in now.items():
            self._added.setdefault(term, {})[item] = weight
        for term, _ in before.weighted() if before else ():
            if term not in now:
                del self._added[term][item]

    def match(self, query: Terms, item_count: int, label_weight: float) -> Float32Array:
        """Return how well each item matches: 0 for none of the terms, and 1 for the best item.

        A word counts by how particular it is to the item, and a label by how rare it is.
        """
        scores = np.zeros(item_count, np.float32)
        wanted: dict[Term, float] = dict(query.weighted())
        for label in query.labels:
            bearers = len(self.labels.bearers(label).targets)
            wanted[label] = label_weight * (2 + math.log1p(item_count / max(bearers, 1)))
        for term, importance in wanted.items():
            items, weights = self._trained(term)
            scores[items] += importance * weights
        scores[[item for item in list(self._changed) if item < item_count]] = 0
        for term, importance in wanted.items():
            for item, weight in self._added.get(term, {}).copy().items():
                if item < item_count:
                    scores[item] += importance * weight
        return scores / (scores.max(initial=0) or np.float32(1))

    def _trained(self, term: Term) -> Weighted:
        return self.items.row(term) if isinstance(term, int) else self.labels.bearers(term)


def build_index(items: Int32Array, item_count: int, bags: Sparse, labels: Labels) -> Index:
    """Index the items of some reviews."""
    uses = np.bincount(bags.indices, minlength=bags.shape[1])
    shares = (uses / max(len(items), 1)).astype(np.float32)
    lifts = _lifts(items, item_count, bags, shares)
    return Index(shares, strongest(lifts.T.tocsr(), _ITEMS_PER_WORD), labels)


def _lifts(groups: Int32Array, count: int, bags: Sparse, shares: Float32Array) -> Sparse:
    """Return the log of how many more of each group's reviews use a word than chance would have."""
    members = membership(groups, count)
    uses = members @ with_values(bags, np.ones(bags.nnz, np.float32))
    expected = by_row(uses, np.diff(members.indptr).astype(np.float32)) * shares[uses.indices]
    lifts = np.log((uses.data + _CHANCE_USES) / (expected + _CHANCE_USES))
    return with_values(uses, np.maximum(lifts, _LEAST_LIFT))
