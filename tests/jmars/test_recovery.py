"""Reviews are drawn from the model of section 3, and the paper's preset must find it again."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit, softmax

from models_core.explanation import keywords
from models_core.jmars.parameters import rate
from models_core.reviews import Reviews, Scale
from models_core.training import TrainingSettings, train

USERS, ITEMS, REVIEWS, LENGTH = 100, 40, 2_500, 60
BACKGROUND = ["film", "time", "people", "way", "year"]
GENERAL = [["bad", "awful", "boring", "poor"], ["good", "great", "excellent", "superb"]]
TOPICS = [
    ["actor", "cast", "role", "face", "voice"],
    ["plot", "story", "script", "twist", "chapter"],
    ["music", "song", "drum", "piano", "chorus"],
]
OPINIONS = [  # by aspect: complaints, praises
    [["wooden", "stiff", "flat"], ["charming", "lively", "natural"]],
    [["predictable", "confusing", "silly"], ["clever", "original", "tight"]],
    [["loud", "harsh", "noisy"], ["sweet", "gentle", "lyrical"]],
]
NAMES = ["".join(letters) + "q" for letters in product("bcdfghjk", "aeiou")]


@pytest.fixture(scope="module")
def planted():
    rng = np.random.default_rng(0)
    users, items = np.divmod(rng.permutation(USERS * ITEMS), ITEMS)
    tastes, qualities = rng.normal(0, 0.6, (USERS, 2)), rng.normal(0, 0.6, (ITEMS, 2))
    biases = rng.normal(0, 0.4, USERS)[users] + rng.normal(0, 0.6, ITEMS)[items]
    emphasis = rng.uniform(0.7, 1.3, (3, 2))
    by_aspect = (tastes[users] * qualities[items]) @ emphasis.T + biases[:, None]
    weights = softmax(
        rng.normal(0, 0.3, (USERS, 3))[users] + rng.normal(0, 1, (ITEMS, 3))[items], 1
    )
    overall = np.sum(weights * by_aspect, axis=1)

    def word(review):
        aspect = np.searchsorted(weights[review].cumsum(), rng.random())
        praised = rng.random() < expit(2 * np.array([overall[review], by_aspect[review, aspect]]))
        sources = (
            BACKGROUND,
            GENERAL[int(praised[0])],
            OPINIONS[aspect][int(praised[1])],
            TOPICS[aspect],
            [NAMES[items[review]]],
        )
        source = sources[np.searchsorted([0.3, 0.45, 0.65, 0.95], rng.random())]
        return source[rng.integers(len(source))]

    reviews = Reviews(
        np.arange(REVIEWS),
        np.zeros(REVIEWS, np.int32),
        users[:REVIEWS].astype(np.int32),
        items[:REVIEWS].astype(np.int32),
        (5 + overall[:REVIEWS] + rng.normal(0, 0.3, REVIEWS)).astype(np.float32),
        [" ".join(word(review) for _ in range(LENGTH)) for review in range(REVIEWS)],
    )
    settings = TrainingSettings("paper", aspects=3, rounds=150)
    model = train(reviews, [], Scale(0, 10), settings)
    unseen = (rows[REVIEWS:].astype(np.int32) + 1 for rows in (users, items))
    found = rate(model.predictor.rater.parameters, *unseen)
    return model, found, weights[REVIEWS:], 5 + overall[REVIEWS:]


def matches(planted):
    _, found, weights, _ = planted
    return np.corrcoef(weights.T, found.weights[:, :3].T)[:3, 3:]


def test_aspect_weights_are_recovered(planted):
    assert sorted(matches(planted).argmax(axis=1)) == [0, 1, 2]
    assert matches(planted).max(axis=1).min() > 0.95


def test_each_aspects_words_are_recovered(planted):
    for true, learned in enumerate(matches(planted).argmax(axis=1)):
        aspect = planted[0].aspects[learned]
        # The data cannot tell a background word from one in every topic, nor a topic word from
        # one in both of its aspect's sentiments, so the chain may leave one in either.
        own = [word for word in aspect.topic_words if word not in BACKGROUND]
        assert set(own[:4]) <= set(TOPICS[true])
        assert set(aspect.complaint_words[:3]) == set(OPINIONS[true][0])
        assert set(aspect.praise_words[:3]) == set(OPINIONS[true][1])


def test_general_and_item_words_are_recovered(planted):
    model = planted[0]
    assert set(model.general_words.background[:5]) == set(BACKGROUND)
    assert set(model.general_words.complaint[:4]) == set(GENERAL[0])
    assert set(model.general_words.praise[:4]) == set(GENERAL[1])
    assert [keywords(model, item)[0] for item in range(ITEMS)] == NAMES


def test_unseen_ratings_are_recovered(planted):
    model, found, _, overall = planted
    assert np.mean((model.standard.stars(found.overall) - overall) ** 2) < 0.1 * overall.var()
