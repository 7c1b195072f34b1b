"""Are the aspect ratings true? A model and LARA's methods, against the reviewers' own marks."""

import numpy as np

from models_core.analysis import analyse
from models_core.arrays import Float64Array, Int64Array
from models_core.evaluation import lara
from models_core.evaluation.marks import AspectQuality, Marking, aspect_qualities
from models_core.evaluation.splits import Split, scrambled
from models_core.explanation import item_aspects
from models_core.model import Model
from models_core.reviews import Reviews

OURS, OVERALL = "model", "every aspect = overall"

_FEWEST_ITEM_MARKS = 10
_FEWEST_ROWS = 20  # items or reviews, for a correlation to mean something
# These bound the time, however large the store.
_MOST_ITEMS, _MOST_JUDGED, _MOST_TAUGHT = 500, 4_000, 10_000


def judge_items(
    model: Model, split: Split, marking: Marking, *, rivals: bool
) -> dict[str, AspectQuality]:
    """Rate items from their training reviews, against the mean of all their marks."""
    training = split.training
    counts, marks = _by_item(marking, *split)
    taught_counts, taught_marks = _by_item(marking, training)
    items = np.intersect1d(np.flatnonzero(counts >= _FEWEST_ITEM_MARKS), taught_counts.nonzero())
    items = np.sort(items[np.argsort(-counts[items], kind="stable")[:_MOST_ITEMS]])
    if len(items) < _FEWEST_ROWS:
        return {}
    rated = [[aspect.rating for aspect in item_aspects(model, item)] for item in items.tolist()]
    methods = {OURS: np.array(rated)[:, model.shown_as]}
    if rivals:
        totals = np.bincount(training.items, training.ratings)
        overall = totals[items] / np.bincount(training.items)[items]
        targets = _by_aspect(taught_marks[items], marking, model)
        methods |= lara.rate_items(model, training, items, overall, targets)
        methods[OVERALL] = np.broadcast_to(overall[:, None], targets.shape)
    return aspect_qualities(_marked(methods, marking), marks[items], ranked=True)


def judge_reviews(
    model: Model, split: Split, marking: Marking, *, rivals: bool
) -> dict[str, AspectQuality]:
    """Rate held-out reviews from their text, stars and item, against their own marks."""
    parts = [_complete(part, marking, _MOST_JUDGED // 2) for part in split[1:]]
    texts = [text for part in parts for text in part.texts]
    if len(texts) < _FEWEST_ROWS:
        return {}
    stars = np.concatenate([part.ratings for part in parts], dtype=np.float64)
    items = np.concatenate([part.items for part in parts])
    given = zip(texts, stars.tolist(), items.tolist(), strict=True)
    methods = {OURS: np.array([analyse(model, *each).ratings for each in given])[:, model.shown_as]}
    if rivals and len(taught := _complete(split.training, marking, _MOST_TAUGHT)) >= _FEWEST_ROWS:
        targets = _by_aspect(marking.table(taught), marking, model)
        methods |= lara.rate_reviews(model, taught, targets, texts)
        methods[OVERALL] = np.broadcast_to(stars[:, None], methods[OURS].shape)
    marks = np.vstack([marking.table(part) for part in parts])
    return aspect_qualities(_marked(methods, marking), marks, ranked=False)


def _complete(reviews: Reviews, marking: Marking, most: int) -> Reviews:
    """Sample the reviews that have every mark."""
    rows = np.flatnonzero(np.isfinite(marking.table(reviews)).all(axis=1))
    return reviews.take(rows[np.argsort(scrambled(reviews.numbers[rows], seed=1))[:most]])


def _by_item(marking: Marking, *parts: Reviews) -> tuple[Int64Array, Float64Array]:
    """Return how many marks each item has of its least marked aspect, and its mean marks."""
    items = np.concatenate([part.items for part in parts])
    columns = np.vstack([marking.table(part) for part in parts]).T
    counts = np.column_stack([np.bincount(items, np.isfinite(column)) for column in columns])
    totals = np.column_stack([np.bincount(items, np.nan_to_num(column)) for column in columns])
    return counts.min(axis=1).astype(np.int64), totals / np.where(counts, counts, np.nan)


def _by_aspect(marks: Float64Array, marking: Marking, model: Model) -> Float64Array:
    """Put marks in the columns of the model's aspects, with NaN for the unmarked ones."""
    table = np.full((len(marks), len(model.learned_aspects)), np.nan)
    table[:, marking.aspects] = marks
    return table


def _marked(methods: dict[str, Float64Array], marking: Marking) -> dict[str, Float64Array]:
    return {name: each[:, marking.aspects].clip(*marking.scale) for name, each in methods.items()}
