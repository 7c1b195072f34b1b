"""The compared models find what was planted, so that none loses for being broken."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_softmax

from models_core.evaluation.factorisation import Factorisation, Penalties
from models_core.evaluation.hft import expect_topics, text_pull
from models_core.evaluation.outcomes import Experiment, run_cell
from models_core.evaluation.plan import Cell
from models_core.evaluation.splits import split_reviews
from models_core.evaluation.tuning import tune
from models_core.reviews import Scale
from tests.evaluation.made import experiment_on, lesson_of, marked_sample, reviews_of

NOISE = 0.3
GENRE_WORDS = [
    ["rocket", "planet", "robot", "galaxy"],
    ["murder", "detective", "alibi", "motive"],
    ["dragon", "castle", "wizard", "sword"],
]


def planted(items, count):
    """Each item has a genre, which its reviews' words give away, and each user a taste for it."""
    rng = np.random.default_rng(0)
    users, reviewed = np.divmod(rng.choice(60 * items, count, replace=False), items)
    tastes = rng.standard_normal((60, 3))
    tastes -= tastes.mean(axis=1, keepdims=True)
    ratings = rng.normal(tastes[users, reviewed % 3], NOISE)
    texts = [" ".join(rng.choice(GENRE_WORDS[item % 3], 20)) for item in reviewed]
    split = split_reviews(reviews_of(users, reviewed, ratings, texts), "random", 0)
    return Experiment(split, [], Scale(-5, 5), rounds=30)


def mse(cell, experiment):
    return run_cell(cell, experiment).errors.by_block.mean


@pytest.mark.parametrize(
    "cell", [Cell("pmf", 5), Cell("biased_pmf", 5), Cell("hft", 5), Cell("published", 5, 20)]
)
def test_factors_are_recovered_nearly_to_the_noise(cell):
    experiment = planted(items=90, count=4_000)
    assert mse(cell, experiment) < 1.5 * NOISE**2 < mse(Cell("biases"), experiment) / 3


def test_hft_learns_from_text_what_few_ratings_cannot_tell():
    experiment = planted(items=1_200, count=3_000)
    hft = run_cell(Cell("hft", 5), experiment)
    assert hft.errors.by_block.mean < 0.7 * mse(Cell("biased_pmf", 5), experiment)
    # A known item's reviews use 4 words, and an unknown one's any of the 12.
    assert 4 < hft.perplexities["blind"] < 6.5
    assert run_cell(Cell("offset"), experiment).perplexities["blind"] == pytest.approx(12, rel=0.01)


def test_sweeps_end_where_the_penalised_error_is_flat():
    seen = lesson_of(experiment_on(marked_sample(400))).seen
    model = Factorisation.start(seen, 2, np.random.default_rng(0))
    for _ in range(400):
        model.sweep(seen, Penalties(3, 5, 1, 2))
    errors = seen.ratings - model.rate(seen)
    assert model.residuals == pytest.approx(errors, abs=1e-4)
    assert np.bincount(seen.users, errors) == pytest.approx(3 * model.users[0], abs=1e-3)
    assert np.bincount(seen.items, errors) == pytest.approx(5 * model.items[1], abs=1e-3)
    pulls = np.bincount(seen.items, errors * model.users[2, seen.users])
    assert pulls == pytest.approx(2 * model.items[2], abs=1e-2)
    assert abs(pulls).max() > 0.5


def test_the_texts_pull_is_the_slope_of_its_loss():
    rng = np.random.default_rng(0)
    factors, drawn, nudge = rng.standard_normal((3, 4, 5))
    drawn = np.abs(drawn)

    def loss(factors):
        return -0.3 * np.sum(drawn * log_softmax(factors, axis=0))

    measured = (loss(factors + 1e-6 * nudge) - loss(factors - 1e-6 * nudge)) / 2e-6
    assert np.sum(text_pull(factors, drawn, 0.3).slopes * nudge) == pytest.approx(measured)


def test_words_are_shared_among_topics_by_bayes_rule():
    rng = np.random.default_rng(0)
    uses = rng.poisson(1, (4, 6)).astype(np.float32)
    mixtures, topics = rng.random((4, 16), np.float32), rng.random((6, 16), np.float32)
    joint = mixtures[:, None] * topics
    expected = uses[..., None] * joint / joint.sum(axis=2, keepdims=True)
    counts = expect_topics(csr_array(uses), mixtures, topics)
    assert counts.by_item == pytest.approx(expected.sum(axis=1), rel=1e-4)
    assert counts.by_word == pytest.approx(expected.sum(axis=0), rel=1e-4)


def test_tuning_follows_a_valley_that_runs_between_its_weights():
    def error(weights):
        a, b = np.log2([weights["a"], weights["b"]])
        return 1 + (a - 3) ** 2 + (b + 2) ** 2 + (a - 3) * (b + 2) / 2

    assert tune({"a": 1, "b": 8}, dict, error) == ({"a": 8, "b": 0.25},) * 2


def test_tuning_never_steps_to_a_fit_that_diverged():
    assert tune({"a": 1}, dict, lambda w: 1 / w["a"] if w["a"] < 4.5 else np.nan)[0] == {"a": 4}
