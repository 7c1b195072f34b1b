"""How often the first ten recommendations hold an item that the user went on to like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from models_core.arrays import BoolArray, Int32Array
from models_core.evaluation.intervals import BLOCKS, Sums, blocks_of
from models_core.evaluation.splits import Split, scrambled
from models_core.reviews import UNKNOWN, Reviews, Scale

LENGTH = 10
_LIKED = 2 / 3  # of the way up the scale: 4 of 1 to 5, or 7 of 0 to 10
_MOST_USERS = 2_000
_DISCOUNTS = 1 / np.log2(2 + np.arange(LENGTH))

Lister = Callable[[int, BoolArray], Sequence[int]]
"""Returns the best `LENGTH` allowed items for a user who has training reviews."""


@dataclass(frozen=True)
class ListQuality:
    """Averages are over users."""

    ndcg: Sums  # by block
    recall: float
    coverage: float  # the share of the reviewed items that is in anyone's list


def list_quality(split: Split, scale: Scale, lister: Lister) -> ListQuality | None:
    """Rank all the items that a user has not reviewed. None if no known user liked a test item."""
    training, validation, test = split
    liked = test.ratings >= scale.low + _LIKED * (scale.high - scale.low)
    liked &= (test.users != UNKNOWN) & np.isin(test.users, training.users)
    users, firsts = np.unique(test.users[liked], return_index=True)
    if not len(users):
        return None
    chosen = np.argsort(scrambled(users))[:_MOST_USERS]
    catalogue = np.bincount(np.concatenate([part.items for part in split])) > 0
    known = _items_by_user(training, validation)
    wanted = _items_by_user(test.take(np.flatnonzero(liked)))

    listed = np.zeros_like(catalogue)
    ndcg, recall = np.zeros((2, len(chosen)))
    for at, user in enumerate(users[chosen].tolist()):
        allowed = catalogue.copy()
        allowed[known(user)] = False
        items = list(lister(user, allowed))
        listed[items] = True
        hits, relevant = np.isin(items, wanted(user)), len(wanted(user))
        ndcg[at] = hits @ _DISCOUNTS[: len(hits)] / _DISCOUNTS[:relevant].sum()
        recall[at] = hits.sum() / relevant
    blocks = blocks_of(test)[liked][firsts[chosen]]
    coverage = listed.sum() / catalogue.sum()
    return ListQuality(Sums.of(ndcg, blocks, BLOCKS), float(recall.mean()), float(coverage))


def most_popular(training: Reviews) -> Lister:
    """List the items with the most reviews."""
    order = np.argsort(-np.bincount(training.items), kind="stable")
    return lambda _, allowed: order[allowed[order]][:LENGTH].tolist()


def _items_by_user(*parts: Reviews) -> Callable[[int], Int32Array]:
    users, items = np.hstack([[part.users, part.items] for part in parts])
    order = np.argsort(users)
    users, items = users[order], items[order]
    return lambda user: items[slice(*users.searchsorted(np.array([user, user + 1], users.dtype)))]
