import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_core.lrr.aspect_weights import Stopping
from models_core.lrr.baselines import fit_baseline
from models_core.lrr.fitting import DEFAULT, MANUAL, fit
from models_core.lrr.links import LINKS
from models_core.lrr.measures import agreement
from models_core.lrr.reviews import Mentions, fit_reviews, rate_review
from models_core.lrr.smoothing import fit_smoother
from models_core.reviews import Scale
from tests.lrr.planted import ASPECTS, BLOCK, COMPLAINT, PRAISE, plant

TRAINING, TEST = plant().items, plant(seed=1).items


@pytest.fixture(scope="module")
def model():
    return fit(TRAINING.documents, TRAINING.overall)


def score(model, items=TEST):
    return agreement(model.predict(items.documents).ratings, items.marks)


@pytest.mark.parametrize("link", LINKS)
def test_recovers_aspect_ratings_from_overall_ratings(link):
    chosen = DEFAULT._replace(reading=DEFAULT.reading._replace(link=link))
    found = score(fit(TRAINING.documents, TRAINING.overall, chosen))
    assert found.contrast > 0.85
    assert found.aspect_rmse < 0.5  # repeating the overall rating gives 0.72


def test_names_the_planted_opinion_words():
    items = plant(size=3000).items
    found = fit(items.documents, items.overall).opinion_words(items.documents, 5)
    for aspect, (praise, complaint) in enumerate(found):
        assert (sorted(praise), sorted(complaint)) == (
            list(PRAISE[aspect]),
            list(COMPLAINT[aspect]),
        )


def test_an_overall_rating_moves_the_weights_toward_the_truth_and_leaves_the_ratings(model):
    blind, told = model.predict(TEST.documents), model.predict(TEST.documents, TEST.overall)
    np.testing.assert_array_equal(told.ratings, blind.ratings)
    assert np.std(told.overall - TEST.overall) < 0.7 * np.std(blind.overall - TEST.overall)
    shifts, truth = told.weights - blind.weights, plant(seed=1).weights
    assert np.corrcoef(shifts.ravel(), truth.ravel())[0, 1] > 0.3


def test_learns_which_aspect_matters_most():
    overall = TRAINING.marks @ [0.7, 0.15, 0.15]
    assert fit(TRAINING.documents, overall).prior.mean.argmax() == 0


@pytest.mark.parametrize("method", [DEFAULT, MANUAL])
def test_the_variances_do_not_collapse_however_long_it_runs(method):
    found = fit(TRAINING.documents, TRAINING.overall, method._replace(rounds=Stopping(40, 0)))
    assert found.prior.noise > 0.01
    assert np.linalg.eigvalsh(found.prior.covariance).min() > 0.05
    assert score(found).contrast > 0.8


def test_a_warm_start_begins_at_the_saved_model_and_keeps_its_link(model):
    brief = MANUAL._replace(penalty=MANUAL.penalty._replace(strength=0), beta=Stopping(1, 0))
    few = TRAINING.take(np.arange(7))
    warm = fit(few.documents, few.overall, brief, start=model)
    assert warm.reading == model.reading
    assert score(warm).aspect_rmse < 0.5 < score(fit(few.documents, few.overall, brief)).aspect_rmse


def test_the_scale_changes_only_the_units(model):
    percent = fit(TRAINING.documents, 25 * (TRAINING.overall - 1), scale=Scale(0, 100))
    expected = 25 * (model.predict(TEST.documents).ratings - 1)
    np.testing.assert_allclose(percent.predict(TEST.documents).ratings, expected, atol=0.1)


def test_the_same_seed_gives_the_same_model(model):
    np.testing.assert_equal(fit(TRAINING.documents, TRAINING.overall), model)


def test_the_baseline_with_marks_beats_the_one_without():
    marks = np.where(np.arange(400)[:, None] % 5, TRAINING.marks, np.nan)
    by_overall = score(fit_baseline(TRAINING.documents, TRAINING.overall[:, None]))
    by_marks = score(fit_baseline(TRAINING.documents, marks))
    assert by_marks.aspect_rmse < 0.5 < by_overall.aspect_rmse < 0.8


def test_smoothing_removes_noise_from_gaps_and_keeps_each_mean():
    items = plant(length=1000).items
    noisy = items.marks + np.random.default_rng(0).normal(size=items.marks.shape)
    smooth = fit_smoother(items.documents, noisy, 1.0).smooth(items.documents, noisy)
    np.testing.assert_allclose(smooth.mean(axis=1), noisy.mean(axis=1))
    assert agreement(smooth, items.marks).contrast > 0.9 > agreement(noisy, items.marks).contrast


def test_measures_match_a_table_worked_by_hand():
    marks = np.array([[1, 3, np.nan], [3, 3, np.nan], [5, 3, np.nan], [np.nan, 1, np.nan]])
    found = agreement(np.nan_to_num(marks) + 1, marks)
    assert found == pytest.approx((1, 2 / 3, 1 / 2, 1))  # what does not vary scores 0
    assert agreement(marks[:2], marks[:2]) is None


def mentions_of(documents):
    cells = documents.counts.tocoo()
    rows, words = (index.repeat(cells.data.astype(int)) for index in cells.coords)
    starts = np.searchsorted(rows // ASPECTS, np.arange(documents.size + 1))
    return Mentions(words.astype(np.int32), rows % ASPECTS, starts)


def test_single_reviews_may_leave_aspects_unmentioned():
    items = plant(size=3000, length=15, silence=0.3).items
    mentions = mentions_of(items.documents)
    found = fit_reviews(mentions, items.overall, (ASPECTS, ASPECTS * BLOCK), Scale(1, 5))
    words = np.concatenate([PRAISE[0], COMPLAINT[1]])
    [[praised, faulted, silent]], [weights] = rate_review(found, words, words // BLOCK)
    assert faulted < silent < praised
    assert weights.argmin() == 2

    expected = found.predict(items.documents.take(np.array([0])), items.overall[:1])
    first = slice(mentions.starts[1])
    alone = rate_review(found, mentions.words[first], mentions.aspects[first], items.overall[0])
    np.testing.assert_allclose(alone, expected)


@settings(max_examples=30)
@given(
    st.sampled_from([1, 2, 9, 30]),
    st.sampled_from([0, 0.5, 1]),
    st.sampled_from([None, 1.0, 5.0]),
    st.sampled_from([DEFAULT, MANUAL]),
)
@pytest.mark.filterwarnings("error")
def test_any_documents_give_sound_predictions(size, silence, constant, method):
    items = plant(size, length=5, silence=silence).items
    overall = items.overall if constant is None else np.full(size, constant)
    ratings, weights = fit(items.documents, overall, method).predict(items.documents, overall)
    assert np.isfinite(ratings).all()
    assert (weights > 0).all()
    np.testing.assert_allclose(weights.sum(axis=1), 1)
    if constant:
        np.testing.assert_allclose(ratings, constant, atol=1e-3)
