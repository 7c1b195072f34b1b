"""Every item as one row of bytes, so that scoring a catalogue is one pass over a small table."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from models_core.arrays import Float32Array, Int32Array, UInt32Array

AUDIENCE = 80  # the columns up to here hold the audience vector
TEXT = AUDIENCE + 48  # and from there to here, the text vector
REVIEWS, REGULARS, MEAN_RATING, FACTORS = range(TEXT, TEXT + 4)  # factors, then aspects, run on
SLOTS = 8  # labels of an item that count towards its score; all of them count in a search
NO_LABEL = 0
BLOCK = 32  # rows are padded to whole vector registers
LARGEST_CODE = 127
_LEAST_RANGE = 0.5  # leaves room for later items in a column that hardly varies in training

Codes = NDArray[np.int8]


class Merits(NamedTuple):
    """What the rating model says of some items, in standard deviations from an average item."""

    ratings: Float32Array  # for the average user
    factors: Float32Array  # (items, factors): times a Taste's, they give the personal part
    aspects: Float32Array  # (items, aspects): the rating of each


class Taste(NamedTuple):
    """What the rating model says of a user."""

    factors: Float32Array  # less the average user's
    interests: Float32Array  # the weight of each aspect
    usual_interests: Float32Array  # the average user's
    asked: bool  # they stated their interests


class Shelf(NamedTuple):
    """Row n is item n."""

    codes: Codes  # (items, columns)
    steps: Float32Array  # of each column: what a code of 1 stands for
    labels: UInt32Array  # (items, SLOTS)
    label_scales: Float32Array  # of each item: 1 / √(its labels)

    def likeness(self, items: Int32Array) -> Float32Array:
        """Decode the audience and text vectors of some items."""
        return self.codes[items, :TEXT] * self.steps[:TEXT]

    def extended(self, count: int) -> Self:
        """Return a copy with room for at least so many items. Nothing is known of the new ones."""
        spare = max(count - len(self.codes), 0) + count // 32  # so that growing takes linear time
        return self._replace(
            codes=np.pad(self.codes, [(0, spare), (0, 0)]),
            labels=np.pad(self.labels, [(0, spare), (0, 0)]),
            label_scales=np.pad(self.label_scales, (0, spare)),
        )

    def write(self, item: int, values: Float32Array, labels: UInt32Array) -> None:
        """Replace a row."""
        self.codes[item] = _encode(values, self.steps)
        self.labels[item], self.label_scales[item] = labels, _label_scales(labels)


def item_values(likeness: Float32Array, counts: Float32Array, merits: Merits) -> Float32Array:
    """Lay out rows: the audience and text vectors, the two counts of reviews, and the merits."""
    columns = [likeness, counts, merits.ratings[:, None], merits.factors, merits.aspects]
    padding = -sum(part.shape[1] for part in columns) % BLOCK
    return np.hstack([*columns, np.zeros((len(likeness), padding), np.float32)], dtype=np.float32)


def stock_shelf(values: Float32Array, labels: UInt32Array) -> Shelf:
    """Encode the rows of a catalogue."""
    ranges = np.maximum(np.maximum(values.max(axis=0), -values.min(axis=0)), _LEAST_RANGE)
    steps = ranges / np.float32(LARGEST_CODE)
    return Shelf(_encode(values, steps), steps, labels, _label_scales(labels))


def _encode(values: Float32Array, steps: Float32Array) -> Codes:
    return np.asarray(np.rint(values / steps).clip(-LARGEST_CODE, LARGEST_CODE), np.int8)


def _label_scales(labels: UInt32Array) -> Float32Array:
    return np.asarray(np.maximum(np.count_nonzero(labels, axis=-1), 1) ** -0.5, np.float32)
