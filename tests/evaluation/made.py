"""Reviews whose answers are known."""

from dataclasses import replace

import numpy as np

from app.sample.catalogue import generate
from models_core.aspects.seeds import STARTER_SEEDS
from models_core.evaluation.lesson import Lesson
from models_core.evaluation.outcomes import Experiment
from models_core.evaluation.splits import split_reviews
from models_core.reviews import Listing, Reviews, Scale

STARS = Scale(1, 5)


def reviews_of(users, items, ratings, texts=None, marks=None):
    count = len(ratings)
    return Reviews(
        np.arange(1, count + 1),
        np.zeros(count, np.int32),
        np.array(users, np.int32),
        np.array(items, np.int32),
        np.array(ratings, np.float32),
        texts or [""] * count,
        {name: np.array(column, np.float32) for name, column in (marks or {}).items()},
    )


def marked_sample(count):
    """The generated films. Each review marks every aspect, around the film's planted merit."""
    sample, rng = generate(count), np.random.default_rng(0)
    films = {film.item_id: (number, film) for number, film in enumerate(sample.films)}
    users = {viewer.user_id: number for number, viewer in enumerate(sample.viewers)}
    numbers, reviewed = zip(*(films[review.item_id] for review in sample.reviews), strict=True)
    marks = {
        aspect: np.rint(rng.normal([3.3 + f.merits[aspect] for f in reviewed], 0.5)).clip(1, 5)
        for aspect in sample.films[0].merits
    }
    return reviews_of(
        [users[review.user_id] for review in sample.reviews],
        numbers,
        [review.rating for review in sample.reviews],
        [review.text for review in sample.reviews],
        marks,
    )


def without_marks(reviews):
    return replace(reviews, marks={})


def experiment_on(reviews, kind="random", rounds=6):
    catalogue = [Listing()] * (reviews.items.max() + 1)
    seeds = tuple(STARTER_SEEDS["films"])
    return Experiment(split_reviews(reviews, kind, 0), catalogue, STARS, seeds, rounds)


def lesson_of(experiment):
    return Lesson(*experiment.split[:2], experiment.scale, experiment.rounds)
