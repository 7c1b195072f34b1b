"""EASE (Steck, 2019) in its dual form, which needs no matrix of items by items.

A ridge regression writes a user as a mix of the site's busiest reviewers, the panel, and that mix
of their items gives the user's prospects. It sees detail that a short audience vector cannot.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy  # loads `linalg` on first use, which serving never makes

from models_core.arrays import Float32Array, Int32Array, Int64Array
from models_core.compiled import in_parallel, kernel
from models_core.ranking.links import NOTHING, Links, Weighted, best, links_of
from models_core.ranking.matrices import Sparse, counts_of, product

_MEMBERS = 2_048
_MOST_ITEMS = 16_384  # with the members, this bounds the work for one user
_PENALTY = 300.0
FEWEST_REVIEWS = 8  # a shorter history holds no detail to see
_PROSPECTS_PER_REVIEW, _MOST_PROSPECTS = 16, 512
_LEADERS = 20  # the best prospects, which set the scale
_BATCH = 64


class Panel(NamedTuple):
    """The busiest reviewers, and the items that they review most."""

    items: Int32Array  # in order
    reviewed: Sparse  # (items, members)
    inverse: Float32Array  # of the members' overlaps plus the penalty

    def prospects(self, histories: Sequence[Weighted]) -> list[Weighted]:
        """Return each user's likeliest next items, given the pull of those that they reviewed."""
        found = [NOTHING] * len(histories)
        long = [at for at, each in enumerate(histories) if len(each.targets) >= FEWEST_REVIEWS]

        members = links_of(self.reviewed)

        def regress(batch: list[int]) -> None:
            pulls, seen = np.zeros((self.reviewed.shape[1], len(batch)), np.float32), []
            for column, at in enumerate(batch):
                items, weights = histories[at]
                rows = np.searchsorted(self.items, items)
                known = rows < np.searchsorted(self.items, items, "right")
                seen.append(rows[known])
                pulls[:, column] = _sum_rows(members, seen[-1], weights[known], len(pulls))
            mixes = self.inverse @ pulls
            scores = product(self.reviewed, mixes).T.copy()
            for at, row, rows in zip(batch, scores, seen, strict=True):
                row[rows] = -np.inf
                found[at] = self._best(row, _PROSPECTS_PER_REVIEW * len(histories[at].targets))

        if long:
            in_parallel(regress, [long[at : at + _BATCH] for at in range(0, len(long), _BATCH)])
        return found

    def _best(self, scores: Float32Array, count: int) -> Weighted:
        """Scale the leaders to about 1, and fall to 0 where the list is cut."""
        places = best(scores, min(count, _MOST_PROSPECTS))
        places = places[scores[places] > 0]
        if not len(places):
            return NOTHING
        kept = scores[places]
        return Weighted(self.items[places], (kept - kept[-1]) / kept[:_LEADERS].mean())


def seat_panel(reviewed: Sparse) -> Panel:
    """Choose the panel, given a row of ones for each user."""
    activity = counts_of(reviewed)[0]
    busiest = np.argsort(-activity, kind="stable")[:_MEMBERS]
    members = reviewed[busiest[activity[busiest] >= FEWEST_REVIEWS]]
    popularity = counts_of(members)[1]
    items = np.sort(np.argsort(-popularity, kind="stable")[:_MOST_ITEMS])
    items = items[popularity[items] > 0]
    by_item = members.T.tocsr()[items]
    return Panel(items.astype(np.int32), by_item, _inverse_overlaps(by_item))


def _inverse_overlaps(by_item: Sparse) -> Float32Array:
    """The penalty keeps the matrix well conditioned, so float32 is enough."""
    overlaps = np.eye(by_item.shape[1], dtype=np.float32) * np.float32(_PENALTY)
    _count_pairs(links_of(by_item), overlaps)
    return np.asarray(scipy.linalg.inv(overlaps, overwrite_a=True, assume_a="pos"), order="C")


@kernel
def _sum_rows(members: Links, rows: Int64Array, weights: Float32Array, width: int) -> Float32Array:
    sums = np.zeros(width, np.float32)
    for at, row in enumerate(rows):
        for link in range(np.uint64(members.starts[row]), np.uint64(members.starts[row + 1])):
            sums[np.uint32(members.targets[link])] += weights[at]
    return sums


@kernel
def _count_pairs(members: Links, overlaps: Float32Array) -> None:
    """Fill the upper triangle, which is all that Cholesky's method reads. Rows are in order."""
    for item in range(len(members.starts) - 1):
        last = np.uint64(members.starts[item + 1])
        for one in range(np.uint64(members.starts[item]), last):
            for other in range(one, last):
                overlaps[np.uint32(members.targets[one]), np.uint32(members.targets[other])] += 1
