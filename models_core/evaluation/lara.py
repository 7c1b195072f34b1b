"""LRR, SVR-O and SVR-A, reading each word under the aspect that a model gives its clause."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import BoolArray, Float64Array, Int64Array, ranks_within, starts_of
from models_core.evaluation.tuning import Weights, tune
from models_core.lrr.baselines import fit_baseline
from models_core.lrr.documents import Documents
from models_core.lrr.fitting import DEFAULT, fit
from models_core.lrr.model import Regression
from models_core.lrr.reviews import Mentions
from models_core.model import Model
from models_core.reviews import Reviews, Scale

_WORDS = 4_000  # as in the LARA package
_MOST_REVIEWS_OF_ITEM = 100
_FIRST_PENALTY = 0.02


def rate_items(
    model: Model, reviews: Reviews, items: Int64Array, overall: Float64Array, marks: Float64Array
) -> dict[str, Float64Array]:
    """Rate items, given in rising order, from hReviews: all the text of each as one document.

    SVR-A learns from the marks of one half of the items to rate the other half.
    """
    rows = np.flatnonzero(np.isin(reviews.items, items))
    rows = rows[np.argsort(reviews.items[rows], kind="stable")]
    read = reviews.take(rows[ranks_within(reviews.items[rows]) < _MOST_REVIEWS_OF_ITEM])
    documents = _documents(model, read.texts, np.bincount(read.items)[items])
    supervised = np.empty_like(marks)
    halves = np.arange(0, len(items), 2), np.arange(1, len(items), 2)
    for taught, judged in (halves, halves[::-1]):
        regression = _fit_svr(documents.take(taught), marks[taught], model.scale)
        supervised[judged] = regression.predict(documents.take(judged)).ratings
    return {
        "LRR": fit(documents, overall, scale=model.scale).predict(documents).ratings,
        "SVR-O": _fit_svr(documents, overall[:, None], model.scale).predict(documents).ratings,
        "SVR-A": supervised,
    }


def rate_reviews(
    model: Model, taught: Reviews, marks: Float64Array, texts: Sequence[str]
) -> dict[str, Float64Array]:
    """Rate new texts. The SVRs learn from the `taught` reviews, and LRR is the model's own."""
    lrr, mentions = model.reader.lrr, model.reader.read(texts).words_by_aspect()
    whole = mentions.documents(np.arange(len(texts)), lrr.affinities.shape)
    lessons, judged = (
        _documents(model, each, np.ones(len(each), np.int64)) for each in (taught.texts, texts)
    )
    targets = {"SVR-O": taught.ratings[:, None].astype(np.float64), "SVR-A": marks}
    return {"LRR": lrr.predict(whole).ratings} | {
        name: _fit_svr(lessons, wanted, model.scale).predict(judged).ratings
        for name, wanted in targets.items()
    }


def _fit_svr(documents: Documents, targets: Float64Array, scale: Scale) -> Regression:
    """Regress on the text as LRR reads it, with the penalty that suits a held-out quarter."""
    tuning = np.arange(documents.size) % 4 == 0
    held_out = documents.take(np.flatnonzero(tuning))

    def fit_on(rows: BoolArray, weights: Weights) -> Regression:
        settings = DEFAULT._replace(penalty=DEFAULT.penalty._replace(strength=weights["strength"]))
        return fit_baseline(documents.take(np.flatnonzero(rows)), targets[rows], settings, scale)

    def error(regression: Regression) -> float:
        return float(np.nansum((regression.predict(held_out).ratings - targets[tuning]) ** 2))

    weights, _ = tune({"strength": _FIRST_PENALTY}, lambda trial: fit_on(~tuning, trial), error)
    return fit_on(np.ones_like(tuning), weights)


def _documents(model: Model, texts: Sequence[str], lengths: Int64Array) -> Documents:
    """Count the common words of each run of so many texts."""
    words, aspects, starts = model.reader.read(texts).words_by_aspect()
    common = words < _WORDS  # words are numbered commonest first
    starts = starts_of(common.view(np.uint8))[starts[starts_of(lengths)]]
    shape = len(model.learned_aspects), _WORDS
    return Mentions(words[common], aspects[common], starts).documents(
        np.arange(len(lengths)), shape
    )
