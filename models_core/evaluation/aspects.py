"""Are the aspect ratings true? A model and LARA's methods, against the reviewers' own marks.

LRR, SVR-O and SVR-A read each word under the aspect that the model gives its clause.
"""

from collections.abc import Sequence

import numpy as np

from models_core.analysis import analyse
from models_core.arrays import BoolArray, Float64Array, Int64Array, ranks_within, starts_of
from models_core.evaluation.marks import AspectQuality, Marking, aspect_qualities
from models_core.evaluation.splits import Split, scrambled
from models_core.evaluation.tuning import Weights, tune
from models_core.explanation import item_aspects
from models_core.lrr.baselines import fit_baseline
from models_core.lrr.documents import Documents
from models_core.lrr.fitting import DEFAULT, fit
from models_core.lrr.model import Regression
from models_core.lrr.reviews import Mentions
from models_core.model import Model
from models_core.reviews import Reviews

OURS, OVERALL = "model", "every aspect = overall"

_FEWEST_ITEM_MARKS = 10
_FEWEST_ROWS = 20  # items or reviews, for a correlation to mean something
_FIRST_PENALTY = 0.02
_LARA_WORDS = 4_000  # as in its package
# These bound the time, however large the store.
_MOST_ITEMS, _MOST_REVIEWS_OF_ITEM = 500, 100
_MOST_JUDGED, _MOST_TAUGHT = 4_000, 10_000


def judge_items(
    model: Model, split: Split, marking: Marking, *, rivals: bool
) -> dict[str, AspectQuality]:
    """Rate items from their training reviews, against the mean of all their marks."""
    training = split.training
    counts, marks = _by_item(marking, *split)
    enough = np.flatnonzero(counts >= _FEWEST_ITEM_MARKS)
    enough = enough[np.isin(enough, training.items)]
    items = np.sort(enough[np.argsort(-counts[enough], kind="stable")[:_MOST_ITEMS]])
    if len(items) < _FEWEST_ROWS:
        return {}
    rated = [[aspect.rating for aspect in item_aspects(model, item)] for item in items.tolist()]
    methods = {OURS: np.array(rated)[:, model.shown_as]}
    if rivals:
        totals = np.bincount(training.items, training.ratings)
        overall = totals[items] / np.bincount(training.items)[items]
        documents = _item_documents(model, training, items)
        targets = _targets(_by_item(marking, training)[1][items], marking, documents)
        supervised = np.empty_like(targets)
        halves = np.arange(0, len(items), 2), np.arange(1, len(items), 2)
        for taught, judged in (halves, halves[::-1]):
            supervised[judged] = _svr(model, documents.take(taught), targets[taught], documents)[
                judged
            ]
        methods |= {
            "LRR": fit(documents, overall, scale=model.scale).predict(documents).ratings,
            "SVR-O": _svr(model, documents, overall[:, None], documents),
            "SVR-A": supervised,
            OVERALL: np.broadcast_to(overall[:, None], targets.shape),
        }
    return _measured(methods, marks[items], marking, ranked=True)


def judge_reviews(
    model: Model, split: Split, marking: Marking, *, rivals: bool
) -> dict[str, AspectQuality]:
    """Rate held-out reviews from their text, stars and item, against their own marks."""
    parts = [_complete(part, marking, _MOST_JUDGED // 2) for part in split[1:]]
    texts = [text for part in parts for text in part.texts]
    if len(texts) < _FEWEST_ROWS:
        return {}
    stars, items = (
        np.concatenate([p.ratings for p in parts]),
        np.concatenate([p.items for p in parts]),
    )
    given = zip(texts, stars.tolist(), items.tolist(), strict=True)
    methods = {OURS: np.array([analyse(model, *each).ratings for each in given])[:, model.shown_as]}
    if rivals and len(taught := _complete(split.training, marking, _MOST_TAUGHT)) >= _FEWEST_ROWS:
        lessons, judged = (
            _documents(_mentions(model, each), model) for each in (taught.texts, texts)
        )
        whole = model.reader.read(texts).words_by_aspect()
        read = whole.documents(np.arange(len(texts)), model.reader.lrr.affinities.shape)
        targets = _targets(marking.table(taught), marking, lessons)
        methods |= {
            "LRR": model.reader.lrr.predict(read).ratings,
            "SVR-O": _svr(model, lessons, taught.ratings[:, None].astype(float), judged),
            "SVR-A": _svr(model, lessons, targets, judged),
            OVERALL: np.broadcast_to(stars[:, None].astype(float), methods[OURS].shape),
        }
    marks = np.vstack([marking.table(part) for part in parts])
    return _measured(methods, marks, marking, ranked=False)


def _measured(
    methods: dict[str, Float64Array], marks: Float64Array, marking: Marking, *, ranked: bool
) -> dict[str, AspectQuality]:
    marked = {
        name: table[:, marking.aspects].clip(*marking.scale) for name, table in methods.items()
    }
    return aspect_qualities(marked, marks, ranked=ranked)


def _complete(reviews: Reviews, marking: Marking, most: int) -> Reviews:
    rows = np.flatnonzero(np.isfinite(marking.table(reviews)).all(axis=1))
    return reviews.take(rows[np.argsort(scrambled(reviews.numbers[rows], seed=1))[:most]])


def _by_item(marking: Marking, *parts: Reviews) -> tuple[Int64Array, Float64Array]:
    """Return how many marks each item has of its least marked aspect, and its mean marks."""
    items = np.concatenate([part.items for part in parts])
    columns = np.vstack([marking.table(part) for part in parts]).T
    counts = np.column_stack([np.bincount(items, np.isfinite(column)) for column in columns])
    totals = np.column_stack([np.bincount(items, np.nan_to_num(column)) for column in columns])
    return counts.min(axis=1).astype(np.int64), totals / np.where(counts, counts, np.nan)


def _targets(marks: Float64Array, marking: Marking, documents: Documents) -> Float64Array:
    targets = np.full((len(marks), documents.aspects), np.nan)
    targets[:, marking.aspects] = marks
    return targets


def _svr(model: Model, taught: Documents, targets: Float64Array, judged: Documents) -> Float64Array:
    """Regress on the text as LRR reads it, with the penalty that suits a held-out quarter."""
    tuning = np.arange(taught.size) % 4 == 0

    def fitted(weights: Weights, rows: BoolArray = ~tuning) -> Regression:
        settings = DEFAULT._replace(penalty=DEFAULT.penalty._replace(strength=weights["strength"]))
        return fit_baseline(taught.take(np.flatnonzero(rows)), targets[rows], settings, model.scale)

    def error(regression: Regression) -> float:
        errors = regression.predict(held_out).ratings - targets[tuning]
        return float(np.nansum(errors**2))

    held_out = taught.take(np.flatnonzero(tuning))
    weights, _ = tune({"strength": _FIRST_PENALTY}, fitted, error)
    return fitted(weights, np.ones_like(tuning)).predict(judged).ratings


def _item_documents(model: Model, reviews: Reviews, items: Int64Array) -> Documents:
    """Return LARA's hReviews: each item's reviews as one document."""
    rows = np.flatnonzero(np.isin(reviews.items, items))
    rows = rows[np.argsort(reviews.items[rows], kind="stable")]
    chosen = reviews.take(rows[ranks_within(reviews.items[rows]) < _MOST_REVIEWS_OF_ITEM])
    mentions = _mentions(model, chosen.texts)
    starts = mentions.starts[starts_of(np.bincount(chosen.items)[items])]
    return _documents(mentions._replace(starts=starts), model)


def _mentions(model: Model, texts: Sequence[str]) -> Mentions:
    words, aspects, starts = model.reader.read(texts).words_by_aspect()
    common = words < _LARA_WORDS  # words are numbered commonest first
    return Mentions(words[common], aspects[common], starts_of(common.view(np.uint8))[starts])


def _documents(mentions: Mentions, model: Model) -> Documents:
    shape = len(model.learned_aspects), _LARA_WORDS
    return mentions.documents(np.arange(len(mentions.starts) - 1), shape)
