from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_core.evaluation.outcomes import fit_rival, run_cell, train_default
from models_core.evaluation.plan import Cell, plan
from models_core.evaluation.splits import scrambled, split_reviews
from models_core.prediction import predict
from models_core.reviews import UNKNOWN
from tests.evaluation.made import experiment_on, lesson_of, marked_sample, reviews_of

CANARY = "zyzzyva"
CELLS = plan(grid=False, departures=False, marks=True)
KINDS = ["random", "time"]


@pytest.fixture(scope="module")
def reviews():
    return marked_sample(400)


def spoiled(reviews, parts, *, ratings):
    """Give the parts' reviews other texts and marks, and perhaps other ratings."""
    held_out = np.isin(reviews.numbers, np.concatenate([part.numbers for part in parts]))
    return replace(
        reviews,
        ratings=np.where(held_out & ratings, 6 - reviews.ratings, reviews.ratings),
        texts=np.where(held_out, f"Awful {CANARY} acting. " * 9, reviews.texts).tolist(),
        marks={name: np.where(held_out, 6 - m, m) for name, m in reviews.marks.items()},
    )


@given(
    st.lists(st.tuples(st.integers(UNKNOWN, 9), st.integers(0, 9)), min_size=1, max_size=80),
    st.sampled_from(KINDS),
    st.integers(0, 2**32 - 1),
)
def test_parts_share_out_each_users_newest_review_of_each_item(pairs, kind, seed):
    newest = {pair if pair[0] != UNKNOWN else at: at + 1 for at, pair in enumerate(pairs)}
    split = split_reviews(reviews_of(*zip(*pairs, strict=True), [3] * len(pairs)), kind, seed)
    assert sorted(n for part in split for n in part.numbers) == sorted(newest.values())
    assert len(split.validation) == len(split.test) == len(newest) // 10


def test_a_split_by_time_tests_on_the_newest_tenth(reviews):
    split = split_reviews(reviews, "time", seed=5)
    assert [part.numbers[[0, -1]].tolist() for part in split] == [[1, 320], [321, 360], [361, 400]]


def test_a_random_split_follows_its_seed_and_outlasts_a_deletion(reviews):
    def tested(reviews, seed):
        return set(split_reviews(reviews, "random", seed).test.numbers)

    assert len(tested(reviews, 0) & tested(reviews, 1)) < 12
    assert len(tested(reviews, 0) - tested(reviews.take(np.arange(1, 400)), 0)) <= 1


def test_scrambling_gives_splitmix64s_first_outputs():
    assert scrambled(np.array([1, 2])).tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("cell", CELLS, ids=lambda cell: cell.name)
def test_no_held_out_text_or_test_rating_reaches_a_model(reviews, cell, kind):
    _, validation, test = split_reviews(reviews, kind, 0)
    tuned_outside = cell.family not in ("default", "marked")

    def learned(reviews):
        experiment = experiment_on(reviews, kind)
        if tuned_outside:
            lesson = lesson_of(experiment)
            return lesson.text[0].words, fit_rival(cell, lesson).rate(lesson.pairs(test)).tolist()
        model = train_default(cell, experiment, lambda fraction: None)
        return model.vocabulary.words, predict(model, test.users, test.items).tolist()

    other = spoiled(spoiled(reviews, [test], ratings=True), [validation], ratings=not tuned_outside)
    words, predictions = learned(other)
    assert CANARY not in words
    assert (words, predictions) == learned(reviews)


def test_the_same_spoiling_of_training_reviews_does_show(reviews):
    training = split_reviews(reviews, "random", 0).training
    other = experiment_on(spoiled(reviews, [training], ratings=True))
    assert CANARY in lesson_of(other).text[0].words
    assert run_cell(Cell("biases"), other) != run_cell(Cell("biases"), experiment_on(reviews))
