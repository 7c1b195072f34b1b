"""Reviewers' own aspect marks, and LARA's measures of agreement with them (Wang et al., 2010)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float64Array
from models_core.aspects.seeds import aspect_id
from models_core.lrr.measures import agreement
from models_core.lrr.model import rescale
from models_core.reviews import Reviews, Scale

_TOP = 10
_FEWEST_MARKS = 10


@dataclass(frozen=True)
class AspectQuality:
    """How one method's aspect ratings of some items, or of some reviews, agree with the marks."""

    rows: int
    mse: float
    aspect_correlation: float  # across one row's aspects
    row_correlation: float  # across rows, on one aspect
    contrast: float  # the same, once each row's mean is taken from its ratings and from its marks
    map_at_10: float | None


class Marking(NamedTuple):
    """The marks that stand for some of a model's aspects."""

    names: list[str]
    aspects: list[int]  # the model's aspect for each
    scales: list[Scale]  # of each
    scale: Scale  # of the overall ratings

    def table(self, reviews: Reviews) -> Float64Array:
        """Return (reviews, names) on the ratings' scale, with NaN for no mark."""
        columns = zip(self.names, self.scales, strict=True)
        return np.column_stack(
            [rescale(reviews.marks[name].astype(float), own, self.scale) for name, own in columns]
        )


def usual_marks(reviews: Reviews) -> list[str]:
    """Name the aspects that are often marked. A rare one would leave few reviews complete."""
    counts = {name: int(np.isfinite(marks).sum()) for name, marks in reviews.marks.items()}
    enough = max(_FEWEST_MARKS, max(counts.values(), default=0) / 2)
    return [name for name, count in counts.items() if count >= enough]


def marking_of(reviews: Reviews, ids: Sequence[str], scale: Scale) -> Marking | None:
    """Match marks to the aspects that have their names. None unless two can be contrasted."""
    names = [name for name in usual_marks(reviews) if aspect_id(name) in ids]
    if len(names) < 2:
        return None

    def own_scale(name: str) -> Scale:
        low, high = float(np.nanmin(reviews.marks[name])), float(np.nanmax(reviews.marks[name]))
        return scale if scale.high / 2 < high <= scale.high else Scale(low, high)

    aspects = [ids.index(aspect_id(name)) for name in names]
    return Marking(names, aspects, list(map(own_scale, names)), scale)


def aspect_qualities(
    methods: Mapping[str, Float64Array], marks: Float64Array, *, ranked: bool
) -> dict[str, AspectQuality]:
    """Measure each method's table against complete marks. Too few rows give no figures."""
    return {
        name: AspectQuality(
            len(marks),
            found.aspect_rmse**2,
            found.aspect_correlation,
            found.item_correlation,
            found.contrast,
            mean_average_precision(ratings, marks) if ranked else None,
        )
        for name, ratings in methods.items()
        if (found := agreement(ratings, marks))
    }


def mean_average_precision(ratings: Float64Array, marks: Float64Array) -> float:
    """Take each aspect as a query, for which the ten rows with the best marks are relevant."""
    relevant = marks >= np.sort(marks, axis=0)[-_TOP]  # and any that tie with the tenth
    hits = np.take_along_axis(relevant, np.argsort(-ratings, axis=0, kind="stable")[:_TOP], axis=0)
    precisions = hits.cumsum(axis=0) / np.arange(1, _TOP + 1)[:, None]
    return float(np.mean(precisions * hits))
