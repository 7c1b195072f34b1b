"""What is known of a user or an item besides its ratings, as numbers for its prior."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float32Array, Int32Array, starts_of
from models_core.ranking.matrices import Sparse, product
from models_core.ranking.profiles import WIDTH
from models_core.reviews import Listing

_LABELS = 1 << 13  # title words share this many weights, by a hash, and so do categories
_UNDERTONE_PRIOR_REVIEWS = 8
_TASTE_PRIOR_REVIEWS = 12
_TASTE_UNIT = 4.0  # brings tastes to about the size of the other traits
_TEXT_PRIOR_REVIEWS = 2
_RAREST_COUNTS = 0.1  # the quantile of review counts at which activity stops falling

CONSTANT, ACTIVITY, UNDERTONE, TEXT, COMPANY, TITLE, CATEGORY = range(7)
GROUPS = np.repeat(np.arange(7), [1, 1, 1, WIDTH, WIDTH, _LABELS, _LABELS])  # of each trait


class Traits(NamedTuple):
    """A row for each user, or for each item. Users have no company and no labels."""

    dense: Float32Array
    labels: Sparse
    usual_labels: Float32Array  # taken from each row that has any, so that none means average

    @property
    def width(self) -> int:
        """The number of traits."""
        return int(self.dense.shape[1] + self.labels.shape[1])

    def times(self, weights: Float32Array) -> Float32Array:
        """Return each row's prior mean. Traits beyond the last weight count for nothing."""
        split = self.dense.shape[1]
        means: Float32Array = self.dense[:, : len(weights)] @ weights[:split]
        if self.labels.nnz and len(weights) > split:
            means += product(self.labels, weights[split:])
            means -= np.outer(self._labelled, self.usual_labels @ weights[split:])
        return means

    def transposed_times(self, columns: Float32Array) -> Float32Array:
        """Carry a gradient in the means back to the weights."""
        centring = np.outer(self.usual_labels, self._labelled @ columns)
        return np.vstack([self.dense.T @ columns, self.labels.T @ columns - centring])

    def squared(self) -> "Traits":
        """Return the squares of the traits, leaving the labels' small centring out."""
        return Traits(self.dense**2, self.labels, np.zeros_like(self.usual_labels))

    @property
    def _labelled(self) -> Float32Array:
        return (np.diff(self.labels.indptr) > 0).astype(np.float32)


def no_traits(rows: int) -> Traits:
    """Return traits that tell no row from another, as in the published model."""
    return Traits(np.ones((rows, 1), np.float32), *_no_labels(rows))


class Links(NamedTuple):
    """Some reviews, as seen from one side."""

    rows: Int32Array
    others: Int32Array
    undertones: Float32Array  # how much warmer each text is than its stars
    count: int  # of rows


class Activity(NamedTuple):
    """How many reviews users or items have."""

    fewest: float  # below this, training saw too few to say what a count means
    usual_log: float


class Describer(NamedTuple):
    """Describes users and items as training did. Traits are centred on the average review's."""

    text_centre: Float32Array
    text_floor: float  # shorter profiles than this are mostly noise, and stay short
    taste_centre: Float32Array
    user_activity: Activity
    item_activity: Activity
    usual_labels: Float32Array

    def texts(self, profiles: Float32Array) -> Float32Array:
        """Turn items' text profiles into traits."""
        return _unit_rows(_centred(profiles, self.text_centre), self.text_floor)

    def users(self, links: Links, texts: Float32Array) -> Traits:
        """Describe users, given the text of every item."""
        tastes = _centred(_tastes(links, texts), self.taste_centre)
        dense = np.hstack([_basics(links, self.user_activity), tastes])
        return Traits(dense, *_no_labels(links.count))

    def items(
        self, links: Links, texts: Float32Array, company: Float32Array, labels: Sparse
    ) -> Traits:
        """Describe items, given the text, company and labels of each."""
        # A profile holds the very reviews being fitted. With few, it would just repeat their stars.
        counts = np.bincount(links.rows, minlength=links.count).astype(np.float32)[:, None]
        trust = np.maximum(counts - 1, 0) / (counts + _TEXT_PRIOR_REVIEWS)
        dense = np.hstack([_basics(links, self.item_activity), trust * texts, company])
        return Traits(dense, labels, self.usual_labels)

    def company(self, by_user: Links, texts: Float32Array) -> Float32Array:
        """Return what each item's reviewers review besides, leaving the item's own text out."""
        matrix = _matrix(by_user, len(texts))
        scales = _taste_scales(matrix) * (matrix.sum(axis=1) > 1)
        tastes = _centred(product(matrix, texts) * scales[:, None], self.taste_centre)
        return _unit_rows(matrix.T @ tastes - (matrix.T @ scales)[:, None] * texts, 1.0)


def fit_describer(by_user: Links, profiles: Float32Array, labels: Sparse) -> Describer:
    """Measure the centres. `profiles` and `labels` have a row for each item row."""
    user_counts = np.bincount(by_user.rows, minlength=by_user.count).astype(np.float32)
    item_counts = np.bincount(by_user.others, minlength=len(profiles)).astype(np.float32)
    user_counts[0] = 0

    def average(counts: Float32Array, rows: Float32Array) -> Float32Array:
        return np.asarray(counts @ rows / max(counts.sum(), 1), np.float32)

    def activity(counts: Float32Array) -> Activity:
        fewest = float(np.quantile(counts[counts > 0], _RAREST_COUNTS)) if counts.any() else 1.0
        return Activity(fewest, float(average(counts, np.log(np.maximum(counts, fewest)))))

    centre = average(item_counts, profiles)
    floor = 0.1 * float(np.mean(np.sum(_centred(profiles, centre) ** 2, axis=1))) + 1e-9
    usual_labels = labels.sum(axis=0) / np.float32(max(np.count_nonzero(np.diff(labels.indptr)), 1))
    describer = Describer(
        centre,
        floor,
        np.zeros_like(centre),
        activity(user_counts),
        activity(item_counts),
        usual_labels,
    )
    tastes = _tastes(by_user, describer.texts(profiles))
    return describer._replace(taste_centre=average(user_counts, tastes))


def _basics(links: Links, usual: Activity) -> Float32Array:
    counts = np.bincount(links.rows, minlength=links.count)
    warmth = np.bincount(links.rows, links.undertones, links.count)
    counts[0] = warmth[0] = 0  # the average user is no one in particular
    activity = np.log(np.maximum(counts, usual.fewest)) - usual.usual_log
    undertone = warmth / (counts + _UNDERTONE_PRIOR_REVIEWS)
    return np.column_stack([np.ones(links.count), activity, undertone]).astype(np.float32)


def _matrix(links: Links, others: int) -> Sparse:
    ones = ((links.rows > 0) & (links.others > 0)).astype(np.float32)
    return csr_array((ones, (links.rows, links.others)), shape=(links.count, others))


def _tastes(by_user: Links, texts: Float32Array) -> Float32Array:
    matrix = _matrix(by_user, len(texts))
    return product(matrix, texts) * _taste_scales(matrix)[:, None]


def _taste_scales(reviewed: Sparse) -> Float32Array:
    return np.asarray(_TASTE_UNIT / (reviewed.sum(axis=1) + _TASTE_PRIOR_REVIEWS), np.float32)


def _centred(rows: Float32Array, centre: Float32Array) -> Float32Array:
    centred: Float32Array = (rows - centre) * rows.any(axis=1, keepdims=True)
    return centred


def _unit_rows(rows: Float32Array, floor: float) -> Float32Array:
    return np.asarray(rows / np.sqrt(np.vecdot(rows, rows) + floor)[:, None], np.float32)


def _no_labels(rows: int) -> tuple[Sparse, Float32Array]:
    return csr_array((rows, 0), dtype=np.float32), np.zeros(0, np.float32)


def label_matrix(listings: Sequence[Listing]) -> Sparse:
    """Mark the words of each listing's title, and its categories."""
    labels = list(map(_labels, listings))
    columns = np.fromiter((label for row in labels for label in row), np.int32)
    starts = starts_of(np.fromiter(map(len, labels), np.int64))
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, starts), shape=(len(labels), 2 * _LABELS))


def _labels(listing: Listing) -> list[int]:
    def bucket(text: str) -> int:
        return zlib.crc32(ascii(text.casefold()).encode()) % _LABELS

    words = set(map(bucket, re.findall(r"\w+", listing.title)))
    return sorted(words | {_LABELS + bucket(name) for name in listing.categories})
