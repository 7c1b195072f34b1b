"""From reviews to a model. Choices are made on held-out reviews, which are then taken in too."""

from collections.abc import Sequence
from functools import partial

import numpy as np

# Elsewhere these load on first use, but two threads that import one package at once can fail.
import scipy.linalg
import scipy.optimize
import scipy.sparse.linalg
import scipy.special  # noqa: F401

from models_core.aspects.anomalies import Anomalies, find_anomalies
from models_core.aspects.digest import Digests, digest, find_keywords
from models_core.aspects.quotes import find_quotes
from models_core.aspects.standing import Calibration
from models_core.aspects.words import Aspect, general_words, likeliest_kinds
from models_core.compiled import meanwhile
from models_core.lrr.model import Regression
from models_core.lrr.reviews import fit_reviews
from models_core.model import Model
from models_core.reader import Reader, review_weights
from models_core.reviews import Listing, Reviews, Scale
from models_core.training.groundwork import Groundwork
from models_core.training.language import Language, learn_language
from models_core.training.ranking import learn_ranking
from models_core.training.ratings import learn_ratings
from models_core.training.study import Study
from models_core.training_settings import Progress, Report, TrainingSettings

__all__ = ["Progress", "TrainingSettings", "train"]

_TYPICAL_REVIEWS = 2_000  # are enough to say what the average review weighs


def train(
    reviews: Reviews,
    catalogue: Sequence[Listing],
    scale: Scale,
    settings: TrainingSettings,
    *,
    previous: Sequence[Aspect] = (),
    report: Report = lambda progress: None,
) -> Model:
    """Train on at least one review. Aspects discovered by `previous` keep their ids and names."""
    study = Study(reviews, catalogue, scale, settings, report)
    language = learn_language(study, previous)
    with meanwhile(partial(_fit_lrr, study, language)) as fitted:
        ratings = learn_ratings(study, language)
        lrr = fitted()
    ranker, ranking_figures = learn_ranking(study, ratings)
    study.begin("choosing quotes")
    return Model(
        scale,
        study.standard,
        settings,
        ratings.figures | ranking_figures,
        _reader(study, language, lrr, ratings.ground.calibration),
        ratings.predictor,
        ranker,
        _digests(study, language, ratings.ground),
        language.aspects,
        general_words(language.frozen, study.vocabulary),
        _anomalies(study, language),
    )


def _fit_lrr(study: Study, language: Language) -> Regression:
    mentions, stars = language.passages.words_by_aspect(), study.reviews.ratings
    shape = len(language.aspects), len(study.vocabulary)
    return fit_reviews(mentions, stars, shape, study.scale, study.settings.seed)


def _reader(study: Study, language: Language, lrr: Regression, calibration: Calibration) -> Reader:
    passages, stars = language.passages, study.reviews.ratings
    typical = study.rng.permutation(len(stars))[:_TYPICAL_REVIEWS]
    shares = passages.attention.sum(axis=0, dtype=np.float64) + 1
    return Reader(
        study.vocabulary,
        language.frozen,
        study.settings.uses("clauses"),
        likeliest_kinds(language.frozen, len(language.aspects)),
        language.topics,
        passages.impact,
        passages.polarity,
        calibration,
        lrr,
        review_weights(lrr, passages, typical, stars, shares / shares.sum()).mean(axis=0),
    )


def _digests(study: Study, language: Language, ground: Groundwork) -> Digests:
    items, rows = study.seen.items, len(ground.leads)
    keywords = find_keywords(study.corpus, items, language.item_specific, language.frozen, rows)
    quotes = find_quotes(language.passages, study.reviews, study.everything)
    return digest(ground.reviews, ground.leads * study.settings.uses("offsets"), keywords, quotes)


def _anomalies(study: Study, language: Language) -> Anomalies:
    passages, (low, high) = language.passages, study.scale
    implied = study.standard.stars(passages.implied_ratings).clip(low, high)
    return find_anomalies(study.reviews, implied, passages.strength.sum(axis=1), high - low)
