"""The M-step's derivatives against finite differences of Eq. 14, written out plainly."""

import numpy as np
import pytest
from scipy.special import log_expit, log_softmax

from models_core.compiled import kernel
from models_core.jmars.descent import (
    Block,
    Prior,
    differentiate_row,
    emphasis_derivatives,
    group_by_row,
    improve_side,
    room_for_derivatives,
)
from models_core.jmars.objective import Evidence, Link, Tallies
from models_core.jmars.parameters import Parameters, Side, rate, room_for_pair, vectors_of

ROWS, REVIEWS, ASPECTS, WIDTH = 4, 30, 5, 8
PRECISION, ASPECT_PRECISION = 3.0, 2.0


@pytest.fixture(params=range(3))
def problem(request):
    rng = np.random.default_rng(request.param)

    def normal(rows, real=WIDTH):
        return 0.5 * rng.standard_normal((rows, WIDTH), np.float32) * (np.arange(WIDTH) < real)

    users, items = (Side(normal(ROWS), normal(ROWS, ASPECTS)) for _ in range(2))
    emphasis = (1 + normal(ASPECTS)) * (np.arange(WIDTH) > 0)
    praise, blame, topics = (abs(4 * normal(REVIEWS, ASPECTS)) for _ in range(3))
    general = rng.random((2, REVIEWS), np.float32)
    evidence = Evidence(
        *rng.integers(1, ROWS, (2, REVIEWS), np.int32),
        rng.standard_normal(REVIEWS, np.float32),
        2 * rng.random(REVIEWS, np.float32),
        Tallies(praise + blame + topics, praise + blame, praise, general.sum(axis=0), general[0]),
        Link(1.5, -0.3, 0.7),
    )
    return Parameters(users, items, emphasis, normal(ROWS, ASPECTS)), evidence


def plain_ratings(parameters, users, items):
    ours, theirs = parameters.users.factors[users], parameters.items.factors[items]
    by_aspect = (ours * theirs) @ parameters.emphasis.T + ours[:, :1] + theirs[:, :1]
    by_aspect += parameters.offsets[items, :ASPECTS]
    interests = parameters.users.aspects[users] + parameters.items.aspects[items]
    log_weights = log_softmax(interests[:, :ASPECTS], axis=1)
    return log_weights, by_aspect, np.sum(np.exp(log_weights) * by_aspect, axis=1)


def plain_loss(parameters, evidence):
    log_weights, by_aspect, overall = plain_ratings(parameters, evidence.users, evidence.items)
    mentions, opinions, praise = (counts[:, :ASPECTS] for counts in evidence.tallies[:3])
    slope, threshold, text_weight = evidence.link

    def surprise(ratings, both, praise):
        odds = slope * ratings - threshold
        return -np.sum(praise * log_expit(odds) + (both - praise) * log_expit(-odds))

    sentiment = surprise(by_aspect, opinions, praise) + surprise(overall, *evidence.tallies[3:])
    errors = evidence.precisions @ (evidence.ratings - overall) ** 2 / 2
    priors = sum(
        PRECISION * np.sum(side.factors**2) + ASPECT_PRECISION * np.sum(side.aspects**2)
        for side in parameters[:2]
    )
    return errors + text_weight * sentiment - np.sum(mentions * log_weights) + priors / 2


def differences(parameters, evidence, pick):
    def precise(part):
        return (
            part.astype(float) if isinstance(part, np.ndarray) else type(part)(*map(precise, part))
        )

    parameters, step = precise(parameters), 1e-5
    values = pick(parameters)
    slopes = np.zeros(values.shape)
    for index in np.ndindex(values.shape):
        for sign in (1, -1):
            values[index] += sign * step
            slopes[index] += sign * plain_loss(parameters, evidence) / (2 * step)
            values[index] -= sign * step
    return slopes


def block_of(parameters, evidence, side):
    zeros = np.zeros((ROWS, WIDTH), np.float32)
    prior = Prior(zeros, np.full(WIDTH, PRECISION, np.float32), zeros[0], ASPECT_PRECISION)
    groups = group_by_row(evidence[side], ROWS)
    other = parameters[1 - side], evidence[1 - side], zeros
    return Block(parameters[side], prior, zeros.copy(), *groups, *other)


@kernel
def compiled_row(parameters, evidence, block, row, vectors, room):
    pair = room_for_pair(parameters.emphasis, vectors)
    differentiate_row(parameters, evidence, block, row, pair, room)


def test_ratings_follow_equations_2_to_5(problem):
    parameters, evidence = problem
    log_weights, by_aspect, overall = plain_ratings(parameters, *evidence[:2])
    found = rate(parameters, *evidence[:2])
    np.testing.assert_allclose(found.weights[:, :ASPECTS], np.exp(log_weights), atol=1e-4)
    np.testing.assert_allclose(found.by_aspect[:, :ASPECTS], by_aspect, atol=1e-4)
    np.testing.assert_allclose(found.overall, overall, atol=1e-4)


@pytest.mark.parametrize("side", [0, 1], ids=["user", "item"])
def test_gradient_of_a_row(problem, side):
    parameters, evidence = problem
    vectors = vectors_of(parameters.emphasis)
    room = room_for_derivatives(vectors)
    compiled_row(parameters, evidence, block_of(parameters, evidence, side), 2, vectors, room)
    of_factors = differences(*problem, lambda p: p[side].factors[2])
    of_aspects = differences(*problem, lambda p: p[side].aspects[2])
    np.testing.assert_allclose(room.gradient, of_factors, atol=2e-3, rtol=1e-3)
    np.testing.assert_allclose(room.aspect_gradient, of_aspects, atol=2e-3, rtol=1e-3)


def test_gradient_of_the_emphasis(problem):
    expected = differences(*problem, lambda p: p.emphasis)
    np.testing.assert_allclose(emphasis_derivatives(*problem)[0], expected, atol=2e-3, rtol=1e-3)


def test_steps_end_where_the_gradient_vanishes(problem):
    parameters, evidence = problem
    before = plain_loss(*problem)
    improve_side(parameters, evidence, block_of(parameters, evidence, 0), steps=200)
    assert plain_loss(*problem) < before
    assert abs(differences(*problem, lambda p: p.users.factors[1:])).max() < 0.01
    assert abs(differences(*problem, lambda p: p.users.aspects[1:])).max() < 0.01
