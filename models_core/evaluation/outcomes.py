"""Fitting one cell's model on the training reviews, and measuring it on the held-out ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from models_core.arrays import BoolArray
from models_core.aspects.seeds import Seed
from models_core.evaluation.aspects import judge_items, judge_reviews
from models_core.evaluation.baselines import fit_offset, fit_pmf, fit_tuned_biases
from models_core.evaluation.hft import fit_hft
from models_core.evaluation.lesson import Fit, Lesson
from models_core.evaluation.lists import LENGTH, ListQuality, list_quality, most_popular
from models_core.evaluation.marks import AspectQuality, marking_of
from models_core.evaluation.plan import USUAL_ROUNDS, Cell
from models_core.evaluation.published import fit_published
from models_core.evaluation.ratings import RatingErrors, rating_errors
from models_core.evaluation.splits import Split
from models_core.model import Model
from models_core.prediction import predict
from models_core.recommendation import recommend
from models_core.reviews import Listing, Reviews, Scale
from models_core.training import TrainingSettings, train


@dataclass(frozen=True)
class Experiment:
    """What all the cells of an evaluation have in common."""

    split: Split
    catalogue: Sequence[Listing]
    scale: Scale
    seeds: tuple[Seed, ...] = ()
    rounds: int = USUAL_ROUNDS
    seed: int = 0


@dataclass(frozen=True)
class Outcome:
    """A cell's figures. They are sums over many reviews, and name no user or item."""

    errors: RatingErrors
    tuned: dict[str, float] = field(default_factory=dict)
    perplexities: dict[str, float] = field(default_factory=dict)
    lists: ListQuality | None = None
    item_aspects: dict[str, AspectQuality] = field(default_factory=dict)  # by method
    review_aspects: dict[str, AspectQuality] = field(default_factory=dict)


def run_cell(
    cell: Cell, experiment: Experiment, report: Callable[[float], None] = lambda fraction: None
) -> Outcome:
    """Fit and measure a model. `report` hears how far it has got, and may raise to stop it."""
    if cell.family in ("default", "marked"):
        return _measure_default(cell, experiment, train_default(cell, experiment, report))
    training, validation, test = split = experiment.split
    lesson = Lesson(
        training, validation, experiment.scale, experiment.rounds, experiment.seed, report
    )
    fit = fit_rival(cell, lesson)
    predictions = (lesson.stars(fit.rate(lesson.pairs(part))) for part in (validation, test))
    popular = most_popular(training)  # the counterpart, among lists, of one rating for all
    return Outcome(
        rating_errors(split, *predictions),
        fit.tuned,
        _perplexities(fit, lesson, test),
        list_quality(split, experiment.scale, popular) if cell.family == "offset" else None,
    )


def fit_rival(cell: Cell, lesson: Lesson) -> Fit:
    """Fit one of the models that the default is compared with."""
    match cell.family:
        case "offset":
            return fit_offset(lesson)
        case "biases":
            return fit_tuned_biases(lesson)
        case "pmf" | "biased_pmf":
            return fit_pmf(lesson, cell.factors, biased=cell.family == "biased_pmf")
        case "hft":
            return fit_hft(lesson, cell.factors)
        case _:
            return fit_published(lesson, cell.factors, cell.aspects)


def train_default(cell: Cell, experiment: Experiment, report: Callable[[float], None]) -> Model:
    """Train as `jmars train` does, which tunes itself within the training reviews."""
    training = experiment.split.training
    if cell.family != "marked":  # marks that are all alike name their aspects, and teach nothing
        training = replace(training, marks={name: 0 * m for name, m in training.marks.items()})
    without = (cell.without,) if cell.without else ()
    return train(
        training,
        experiment.catalogue,
        experiment.scale,
        TrainingSettings(seed=experiment.seed, seeds=experiment.seeds, without=without),
        report=lambda progress: report(progress.fraction),
    )


def _measure_default(cell: Cell, experiment: Experiment, model: Model) -> Outcome:
    def lister(user: int, allowed: BoolArray) -> list[int]:
        listed = recommend(model, model.user(user) or model.average_user, allowed, LENGTH)
        return [recommendation.item for recommendation in listed]

    split = experiment.split
    outcome = Outcome(
        rating_errors(split, *(predict(model, part.users, part.items) for part in split[1:])),
        lists=list_quality(split, model.scale, lister),
    )
    ids = [aspect.id for aspect in model.learned_aspects]
    if marking := marking_of(split.training, ids, model.scale):
        rivals = cell == Cell("default")
        outcome.review_aspects.update(judge_reviews(model, split, marking, rivals=rivals))
        if cell.family != "marked":  # which was shown most of the marks that items are judged by
            outcome.item_aspects.update(judge_items(model, split, marking, rivals=rivals))
    return outcome


def _perplexities(fit: Fit, lesson: Lesson, test: Reviews) -> dict[str, float]:
    """Work out Eq. 15, over the words that the training vocabulary has."""
    if fit.word_likelihoods is None or not len((words := lesson.text[0].encode(test.texts)).words):
        return {}
    likelihoods = fit.word_likelihoods(lesson.pairs(test), words)
    return {way: float(np.exp(-logs.mean(dtype=np.float64))) for way, logs in likelihoods.items()}
