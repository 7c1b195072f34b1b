from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array

from models_core.jmars.draws import Expectations
from models_core.jmars.language import FrozenLanguage, layout_for
from models_core.jmars.perplexity import WordLikelihoods, count_item_words, word_likelihoods

WORDS, ASPECTS = 7, 2
LAYOUT = layout_for(ASPECTS)


@pytest.fixture
def language():
    smoothed = np.random.default_rng(0).random((WORDS, len(LAYOUT.kinds)), np.float32)
    return FrozenLanguage(LAYOUT, smoothed, smoothed.sum(axis=0), np.zeros(WORDS), np.ones(5))


def corpus_of(*reviews):
    starts = np.cumsum([0, *map(len, reviews)])
    return SimpleNamespace(words=np.concatenate(reviews).astype(np.int32), token_starts=starts)


def test_each_term_is_that_of_equation_17(language):
    weights, praise = np.float32([[0.3, 0.7]]), np.float32([[0.9, 0.2]])
    own = csr_array(np.float32([[0] * WORDS, [0, 0, 4, 1, 0, 0, 0]]))
    expected = Expectations(weights, praise, np.float32([0.6]))
    every_word = corpus_of(np.arange(WORDS))
    found = word_likelihoods(language, own, every_word, np.int32([1]), expected).by_kind

    bad_0, bad_1, good_0, good_1, topic_0, topic_1, bad, good, background = (
        language.smoothed / language.totals
    )[2, :9]
    item = (4 + language.smoothed[2, 9]) / (5 + language.totals[9])
    opinion = 0.3 * (0.9 * good_0 + 0.1 * bad_0) + 0.7 * (0.2 * good_1 + 0.8 * bad_1)
    by_hand = [background, 0.6 * good + 0.4 * bad, opinion, 0.3 * topic_0 + 0.7 * topic_1, item]
    assert found[2] == pytest.approx(by_hand, rel=1e-5)
    assert found.sum(axis=0) == pytest.approx(np.ones(5), rel=1e-5)


def test_an_items_model_counts_only_the_words_drawn_from_it(language):
    outcomes = np.uint8([LAYOUT.item, 0, LAYOUT.item, LAYOUT.item])
    counts = count_item_words(language, corpus_of([3, 3, 3], [5]), np.int32([2, 1]), outcomes)
    assert dict(counts.todok()) == {(2, 3): 2, (1, 5): 1}


def test_the_sampled_switch_is_the_posterior_mean():
    """With one word, that mean is (γ + p(y | w)) / (Σγ + 1)."""
    chances, prior, reviews = np.float32([0.5, 0.01, 0.2, 0, 0.9]), np.float32([2, 1, 1, 3, 1]), 400
    words = WordLikelihoods(np.tile(chances, (reviews, 1)), np.arange(reviews + 1))
    switch = (prior + prior * chances / (prior @ chances)) / (prior.sum() + 1)
    found = np.exp(words.with_own_switch(prior, np.random.default_rng(0))).mean()
    assert found == pytest.approx(switch @ chances, rel=0.005)
