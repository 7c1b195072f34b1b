"""The losses against the manual's equations, and their gradients against finite differences."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from models_core.lrr.aspect_weights import Stopping, WeightLoss, WeightPrior
from models_core.lrr.links import LINKS
from models_core.lrr.reading import MANUAL_READING, Evidence, Reading, affinities_of
from models_core.lrr.word_weights import Lexicon, LexiconFit, Penalty, overall_loss
from tests.lrr.planted import plant

PRIOR = WeightPrior(np.array([0.3, -0.2, 0.0]), np.eye(3) * 0.7 + 0.2, noise=0.1, confidence=0.5)


def differences(function, point, step=1e-6):
    nudges = step * np.eye(len(point))
    return np.array([function(point + by) - function(point - by) for by in nudges]) / (2 * step)


def equation_5(departures, gaps):
    alpha = softmax(PRIOR.mean + departures)
    prior = departures @ np.linalg.solve(PRIOR.covariance, departures)
    return (alpha @ gaps) ** 2 / PRIOR.noise + PRIOR.confidence * alpha @ gaps**2 + prior


def test_the_weights_loss_is_equation_5_and_has_its_gradient():
    gaps, departures = np.random.default_rng(0).normal(size=(2, 6, 3))
    loss, gradient, _ = WeightLoss(PRIOR, gaps, np.zeros_like(gaps))(departures)
    for row, (point, gap) in enumerate(zip(departures, gaps, strict=True)):
        assert loss[row] == pytest.approx(equation_5(point, gap))
        expected = differences(lambda at, gap=gap: equation_5(at, gap), point)
        assert gradient[row] == pytest.approx(expected, abs=1e-6)


def test_the_e_step_finds_what_a_general_optimiser_does():
    gaps = np.random.default_rng(1).normal(size=(20, 3))
    found = WeightLoss(PRIOR, gaps, np.zeros_like(gaps)).minimise(Stopping(500, 1e-10))
    expected = [minimize(equation_5, np.zeros(3), args=(gap,)).x for gap in gaps]
    np.testing.assert_allclose(found.departures, expected, atol=1e-3)


def objective_of(planted, reading, penalty):
    documents = planted.items.documents
    evidence = Evidence(documents, reading, affinities_of(documents.by_aspect()))
    search = LexiconFit(evidence, LINKS[reading.link], penalty)
    loss = overall_loss(PRIOR, planted.weights, planted.items.overall)
    return search, lambda point: search.objective(point, loss)


def test_the_manuals_word_loss_is_equation_9_with_a_free_intercept():
    planted, random = plant(size=5), np.random.default_rng(2)
    search, objective = objective_of(planted, MANUAL_READING, Penalty(2.0))
    lexicon = Lexicon(random.uniform(1, 1.3, 3), random.normal(size=(3, 60)))
    counts = planted.items.documents.counts.toarray().reshape(5, 3, 60)
    shares = counts / counts.sum(axis=2, keepdims=True)
    gaps = np.exp(lexicon.intercepts + np.vecdot(shares, lexicon.weights))
    gaps -= planted.items.overall[:, None]
    expected = np.sum(np.vecdot(planted.weights, gaps) ** 2) / PRIOR.noise
    expected += 0.5 * np.sum(planted.weights * gaps**2) + 2 * np.sum(lexicon.weights**2)
    assert objective(search.point(lexicon))[0] == pytest.approx(expected)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    ("reading", "penalty"), [(MANUAL_READING, Penalty(2.0)), (Reading(), Penalty(0.1, 0.9, 1.8))]
)
def test_the_word_loss_has_its_gradient(link, reading, penalty):
    planted = plant(size=8, length=20, silence=0.3)
    _, objective = objective_of(planted, reading._replace(link=link), penalty)
    point = np.random.default_rng(3).normal(size=3 + 3 * 60)
    expected = differences(lambda at: objective(at)[0], point)
    np.testing.assert_allclose(objective(point)[1], expected, rtol=1e-4, atol=1e-5)
