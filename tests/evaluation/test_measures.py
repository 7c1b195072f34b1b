import numpy as np
import pytest

from models_core.evaluation.intervals import BLOCKS, Sums, blocks_of, relative_change
from models_core.evaluation.lists import list_quality, most_popular
from models_core.evaluation.marks import marking_of, mean_average_precision
from models_core.evaluation.ratings import rating_errors
from models_core.evaluation.splits import Split
from models_core.reviews import UNKNOWN, Scale
from tests.evaluation.made import STARS, reviews_of


def change(ours, theirs, users):
    blocks = blocks_of(reviews_of(users, users, ours))
    return relative_change(Sums.of(ours, blocks, BLOCKS), Sums.of(theirs, blocks, BLOCKS))


def test_an_interval_holds_the_true_change_about_19_times_in_20():
    rng, users = np.random.default_rng(0), np.arange(300).repeat(5)
    held = 0
    for _ in range(100):
        theirs = rng.exponential(size=len(users))
        # One user's changes go together, which resampling single reviews would overlook.
        found = change(theirs * rng.uniform(0.4, 1.4, 300)[users], theirs, users)
        held += found.low < -0.1 < found.high
    assert 89 <= held <= 99


def test_pairing_shows_a_small_change_through_large_noise():
    theirs = np.random.default_rng(0).exponential(size=50)
    found = change(0.99 * theirs, theirs, np.full(50, UNKNOWN))
    assert [found.low, found.value, found.high] == pytest.approx([-0.01] * 3)


def test_there_is_no_change_from_a_baseline_of_zero():
    assert change(np.ones(50), np.zeros(50), np.arange(50)) is None


def test_errors_are_banded_by_training_reviews_and_anonymous_users_have_none():
    training = reviews_of([0, 0, 0, 1, UNKNOWN], [5, 6, 7, 5, 5], [3] * 5)
    test = reviews_of([0, 1, UNKNOWN, 9], [8, 6, 5, 5], [1, 2, 3, 4])
    errors = rating_errors(Split(training, test, test), np.float32([1] * 4), np.float32([5] * 4))
    assert (errors.validation_mse, errors.by_block.mean) == (3.5, 7.5)
    assert errors.by_band["user"].means[:5] == [2.5, 9, None, 16, None]
    assert errors.by_band["item"].means[:5] == [16, 9, None, 2.5, None]


def test_lists_are_scored_as_by_hand():
    training = reviews_of([0, 1, 2, 2, 2, 3], [0, 0, 0, 1, 2, 1], [3] * 6)
    validation = reviews_of([1], [1], [3])
    # User 0 is listed 1 and 2, and user 1 only 2. Users 3 and 9 liked nothing, or are unknown.
    test = reviews_of([0, 0, 0, 1, 3, 9], [2, 4, 1, 2, 2, 0], [4, 5, 3, 5, 1, 5])
    found = list_quality(Split(training, validation, test), STARS, most_popular(training))
    second = 1 / np.log2(3)
    assert found.ndcg.mean == pytest.approx((second / (1 + second) + 1) / 2)
    assert (found.recall, found.coverage) == (0.75, 0.5)


def test_mean_average_precision_is_worked_as_by_hand():
    marks = np.tile(np.arange(30.0)[:, None], 2)
    ratings = marks.copy()
    ratings[0, 1] = 99  # the worst comes first, and pushes the tenth best out
    spoiled = sum(hits / (hits + 1) for hits in range(1, 10)) / 10
    assert mean_average_precision(ratings, marks) == pytest.approx((1 + spoiled) / 2)


def test_marks_of_another_scale_are_stretched_and_rare_or_unlearned_ones_left_out():
    marks = {"Leg room": [1, 5] * 15, "food": [2, 9] * 15, "wifi": [3] + [np.nan] * 29}
    reviews = reviews_of(range(30), range(30), [5] * 30, marks=marks | {"tv": [3] * 30})
    marking = marking_of(reviews, ["food", "wifi", "leg-room"], Scale(1, 10))
    assert (marking.names, marking.aspects) == (["Leg room", "food"], [2, 0])
    assert marking.table(reviews)[:2].tolist() == [[1, 2], [10, 9]]
    assert marking_of(reviews, ["food", "wifi"], Scale(1, 10)) is None
