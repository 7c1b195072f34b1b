"""Short weighted lists, one for each item, word or user, and how to pick the best of anything."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array, starts_of
from models_core.compiled import hot, kernel
from models_core.lanes import LANES, count_below, load, spread
from models_core.ranking.matrices import Sparse


class Weighted(NamedTuple):
    """One list."""

    targets: Int32Array
    weights: Float32Array

    def joined(self, other: Self) -> Self:
        """Return this list and then the other."""
        targets = np.append(self.targets, other.targets)
        return type(self)(targets, np.append(self.weights, other.weights))


NOTHING = Weighted(np.zeros(0, np.int32), np.zeros(0, np.float32))


class Links(NamedTuple):
    """A sparse matrix whose types never vary, so that a kernel is compiled only once."""

    starts: Int64Array
    targets: Int32Array
    weights: Float32Array

    def row(self, number: int) -> Weighted:
        """Return one list, which is empty if there is no such row."""
        if not 0 <= number < len(self.starts) - 1:
            return NOTHING
        first, last = self.starts[number : number + 2].tolist()
        return Weighted(self.targets[first:last], self.weights[first:last])


def links_of(matrix: Sparse) -> Links:
    """Return the rows of a matrix."""
    return Links(
        matrix.indptr.astype(np.int64, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


def stacked(rows: Sequence[Weighted], numbers: Int64Array, count: int) -> Links:
    """Return `count` rows, of which those with these ascending numbers are given."""
    lengths = np.zeros(count, np.int64)
    lengths[numbers] = [len(row.targets) for row in rows]
    targets, weights = zip(NOTHING, *rows, strict=True)
    return Links(starts_of(lengths), np.concatenate(targets), np.concatenate(weights))


def strongest(matrix: Sparse, count: int) -> Links:
    """Keep the largest `count` entries of each row, largest first."""
    links = links_of(matrix)
    starts = starts_of(np.minimum(np.diff(links.starts), count))
    kept = _strongest(links.starts, links.weights, starts)
    return Links(starts, links.targets[kept], links.weights[kept])


@kernel
def _strongest(starts: Int64Array, weights: Float32Array, kept_starts: Int64Array) -> Int64Array:
    kept = np.empty(kept_starts[-1], np.int64)
    for row in range(len(starts) - 1):
        first = kept_starts[row]
        places = best(weights[starts[row] : starts[row + 1]], kept_starts[row + 1] - first)
        for rank, place in enumerate(places):
            kept[first + rank] = starts[row] + place
    return kept


@kernel
def best(scores: Float32Array, count: int) -> Int32Array:
    """Return the places of the highest scores above -inf, in order. Of equals, the first wins.

    The scores must be contiguous.
    """
    size = 0
    for score in scores:
        if size >= count:
            break
        size += score > -np.inf
    heap, empty = np.empty(size, np.int32), size  # the worst so far is at its root
    floor = np.float32(-np.inf if size else np.inf)
    for first in range(0, len(scores), LANES):
        if first + LANES <= len(scores) and not count_below(spread(floor), load(scores, first)):
            continue
        for place in range(first, min(first + LANES, len(scores))):
            if scores[place] > floor:
                empty = max(empty - 1, 0)  # it fills from the leaves, and after that at the root
                _sink(heap, scores, place, empty, size)
                if not empty:
                    floor = scores[heap[0]]
    for last in range(size - 1, 0, -1):
        worst = heap[0]
        _sink(heap, scores, heap[last], 0, last)
        heap[last] = worst
    return heap


@hot
def _sink(heap: Int32Array, scores: Float32Array, place: int, at: int, size: int) -> None:
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and _worse(scores, heap[child + 1], heap[child]):
            child += 1
        if not _worse(scores, heap[child], place):
            break
        heap[at] = heap[child]
        at = child
    heap[at] = place


@hot
def _worse(scores: Float32Array, one: int, other: int) -> bool:
    return bool(scores[one] < scores[other] or (scores[one] == scores[other] and one > other))
