"""The sampler against the posterior of a tiny corpus, enumerated from the generative story."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import gammaln

from models_core.compiled import THREADS
from models_core.jmars.chain import count_outcomes, tally
from models_core.jmars.draws import Expectations
from models_core.jmars.language import KINDS, LanguageModels, layout_for, word_priors
from models_core.jmars.sampler import Documents, Sampler

ASPECTS = 2
LAYOUT = layout_for(ASPECTS)
OUTCOMES = LAYOUT.item + 1
SWITCH = np.array([1.0, 0.5, 1.5, 0.8, 1.2], np.float32)
NO_CLAUSES = np.zeros(0, np.float32)


def chain_for(documents, vocabulary_size, eta, rng):
    priors = np.zeros((vocabulary_size, len(LAYOUT.kinds)), np.float32)
    priors[:, :OUTCOMES] = eta * rng.uniform(0.3, 2, (vocabulary_size, OUTCOMES))
    models = LanguageModels(LAYOUT, np.zeros_like(priors), word_priors(priors, SWITCH))
    outcomes = rng.integers(0, OUTCOMES, len(documents.words), np.uint8)
    count_outcomes(documents.words, outcomes, models)
    reviews = len(documents.order)
    weights, praise = np.zeros((2, reviews, 8), np.float32)
    weights[:, :ASPECTS] = rng.dirichlet(np.full(ASPECTS, 2), reviews)
    praise[:, :ASPECTS] = rng.uniform(0.1, 0.9, (reviews, ASPECTS))
    expected = Expectations(weights, praise, rng.uniform(0.1, 0.9, reviews).astype(np.float32))
    return expected, outcomes, models, priors


def log_polya(draws, prior):
    """The log chance of a sequence of draws, with their Dirichlet integrated out."""
    counts = np.bincount(draws, minlength=len(prior))
    ways = gammaln(prior + counts).sum() - gammaln(prior).sum()
    return ways + gammaln(prior.sum()) - gammaln(prior.sum() + len(draws))


def chance_of_word(outcome, expected, review):
    """Eq. 9 and 10: a word's own aspect and sentiment."""
    weights, praise = expected.weights[review, :ASPECTS], expected.praise[review, :ASPECTS]
    general = expected.general_praise[review]
    return [*weights * (1 - praise), *weights * praise, *weights, 1 - general, general, 1, 1][
        outcome
    ]


def chance_of_clause(outcomes, expected, review, odds):
    """Sum over the aspects and sentiments that all of a clause's words could share."""
    chance = 0
    for sentiment, aspect in product(range(2), range(ASPECTS)):
        own = (sentiment * ASPECTS + aspect, LAYOUT.topics + aspect, LAYOUT.general + sentiment)
        if set(outcomes) <= {*own, LAYOUT.background, LAYOUT.item}:
            praise = expected.praise[review, aspect]
            chance += expected.weights[review, aspect] * (1 - praise, praise * odds)[sentiment]
    return chance


def posterior(documents, items, expected, eta):
    words, segment_starts, review_starts, *_, odds = documents
    reviews = np.repeat(np.arange(len(items)), np.diff(segment_starts[review_starts]))
    chances = np.zeros((OUTCOMES,) * len(words))
    for state in np.ndindex(chances.shape):
        outcomes = np.array(state)
        owners = np.where(outcomes == LAYOUT.item, items[reviews], 0)
        log = sum(log_polya(LAYOUT.kinds[outcomes[reviews == r]], SWITCH) for r in set(reviews))
        for outcome, owner in set(zip(state, owners, strict=True)):
            log += log_polya(words[(outcomes == outcome) & (owners == owner)], eta[:, outcome])
        chances[state] = np.exp(log)
        for segment, start in enumerate(segment_starts[:-1]):
            drawn = state[start : segment_starts[segment + 1]]
            chances[state] *= (
                chance_of_clause(drawn, expected, reviews[start], odds[segment])
                if len(odds)
                else chance_of_word(drawn[0], expected, reviews[start])
            )
    return chances / chances.sum()


@pytest.mark.parametrize(
    ("segments", "items", "odds", "eta"),
    [
        ([0, 1, 2, 3], [0, 0], NO_CLAUSES, 0.3),
        ([0, 1, 2, 3], [0, 1], NO_CLAUSES, 0.3),
        # A block's words do not see each other's counts, which a large η makes negligible.
        ([0, 2, 3], [0, 0], np.array([3.0, 0.4], np.float32), 100.0),
    ],
    ids=["one item", "two items", "clauses"],
)
def test_long_run_frequencies_are_the_exact_posterior(segments, items, odds, eta):
    rng, items, segments = np.random.default_rng(0), np.array(items), np.array(segments)
    documents = Documents(
        np.array([0, 1, 0], np.int32),
        segments,
        review_starts=np.searchsorted(segments, [0, 2, 3]),
        order=np.arange(2),
        item_starts=np.searchsorted(items, np.arange(items.max() + 2)),
        clause_odds=odds,
    )
    expected, outcomes, models, priors = chain_for(documents, 3, eta, rng)
    exact = posterior(documents, items, expected, priors.astype(float))
    visits, sweeps = np.zeros_like(exact), 15_000
    sampler = Sampler(documents, outcomes, models, rng)
    for _ in range(sweeps):
        sampler.sweep(expected)
        visits[tuple(outcomes)] += 1
    for (token,) in combinations(range(3), 1):  # leaves the joint table of the other two
        found, true = visits.sum(axis=token) / sweeps, exact.sum(axis=token)
        assert np.all(abs(found - true) <= 5 * np.sqrt(true / sweeps) + 0.5 / sweeps * (true > 0))


@pytest.mark.parametrize("by_clause", [False, True])
def test_counts_equal_a_recount_after_parallel_sweeps(by_clause, monkeypatch):
    monkeypatch.setattr("models_core.compiled.THREADS", max(THREADS, 4))
    rng, reviews = np.random.default_rng(1), 600
    segment_starts = np.cumsum([0, *rng.integers(0, 12, 4 * reviews)])
    documents = Documents(
        rng.integers(0, 50, segment_starts[-1], np.int32),
        segment_starts,
        review_starts=np.arange(0, 4 * reviews + 1, 4),
        order=rng.permutation(reviews),
        item_starts=np.arange(0, reviews + 1, 10),
        clause_odds=rng.uniform(0.1, 9, 4 * reviews).astype(np.float32)
        if by_clause
        else NO_CLAUSES,
    )
    expected, outcomes, models, _ = chain_for(documents, 50, 0.1, rng)
    before = outcomes.copy()
    sampler = Sampler(documents, outcomes, models, rng)
    for _ in range(5):
        sampler.sweep(expected)
    recount = np.zeros_like(models.counts)
    np.add.at(recount, (documents.words, outcomes), outcomes != LAYOUT.item)
    np.testing.assert_array_equal(models.counts, recount)
    assert np.mean(outcomes != before) > 0.5
    assert len(set(LAYOUT.kinds[outcomes])) == KINDS


def test_mentions_count_aspect_sentiment_words_too():
    complaint, praise, topic = 1, ASPECTS + 1, LAYOUT.topics + 1
    outcomes = [complaint, praise, praise, topic, LAYOUT.general + 1, LAYOUT.item]
    tallies = tally(np.array(outcomes, np.uint8), np.array([0, 6]), LAYOUT)
    assert [counts[0, 1] for counts in tallies[:3]] == [4, 3, 2]
    assert [counts[0] for counts in tallies[3:]] == [1, 1]


@pytest.mark.parametrize("chance", [1e-8, 0.3], ids=["underflow", "overflow"])
def test_clause_too_long_for_float32_still_finds_its_aspect(chance):
    words, rng = 200, np.random.default_rng(2)
    eta = np.zeros((2, len(LAYOUT.kinds)), np.float32)
    eta[:, :OUTCOMES] = [[1e3], [1e3 / chance]]
    eta[0, LAYOUT.topics] *= 0.5  # the clause's one word is likelier under the second aspect
    switch = np.array([1, 1, 1, 1e3, 1], np.float32)
    models = LanguageModels(LAYOUT, np.zeros_like(eta), word_priors(eta, switch))
    one = np.arange(2)
    documents = Documents(
        np.zeros(words, np.int32), words * one, one, one[:1], one, np.ones(1, np.float32)
    )
    outcomes = np.full(words, LAYOUT.background, np.uint8)
    count_outcomes(documents.words, outcomes, models)
    weights = np.array([[0.99, 0.01, 0, 0, 0, 0, 0, 0]], np.float32)
    expected = Expectations(weights, np.full_like(weights, 0.5), np.full(1, 0.5, np.float32))
    sampler = Sampler(documents, outcomes, models, rng)
    for _ in range(5):
        sampler.sweep(expected)
        assert np.mean(outcomes == LAYOUT.topics + 1) > 0.5
