"""Hidden Factors as Topics (McAuley and Leskovec, 2013), with a document for each item.

    loss = Σ (r - r̂)² / 2 - μ Σ log θ_iz φ_zw,    θ_i = softmax(κ γ_i)

The topics z are summed out where the original samples them. κ is held at 1, and the users' and the
items' factors get a tuned penalty each, which spans the same models as one penalty and any κ.
"""

from copy import deepcopy
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import kernel
from models_core.evaluation.baselines import FIRST_BIAS_PENALTIES
from models_core.evaluation.factorisation import Factorisation, Penalties, Pull
from models_core.evaluation.lesson import Fit, Lesson, Pairs
from models_core.evaluation.tuning import Weights, tune
from models_core.lanes import LANES, load, padded, spread, store, total
from models_core.ranking.matrices import Sparse
from models_core.text.corpus import Corpus

# The text leads at first, so that topics take shape before the weights are chosen.
_FIRST_WEIGHTS = {"user_factors": 64.0, "text": 0.5, "item_factors": 0.5, **FIRST_BIAS_PENALTIES}
_WORD_PRIOR = 0.1  # without one, a held-out word can be impossible in an item's topics
_TRIAL_SWEEPS = 8


class TopicCounts(NamedTuple):
    """How many words each topic is expected to have given. Topics are padded to whole vectors."""

    by_item: Float32Array  # (items, topics)
    by_word: Float32Array  # (words, topics)


def fit_hft(lesson: Lesson, factors: int) -> Fit:
    """Alternate between topics and ratings, and tune the weights halfway.

    Ratings come from the round that is best on validation, and words from the last.
    """
    seen, (vocabulary, corpus) = lesson.seen, lesson.text
    rng = np.random.default_rng(lesson.seed)
    model = Factorisation.start(seen, factors, rng)
    documents = seen.by_item(model.items.shape[1]) @ corpus.bags(len(vocabulary))
    topics = _normalised(rng.gamma(1, size=(len(vocabulary), padded(factors))))

    def improved(model: Factorisation, weights: Weights, sweeps: int) -> Factorisation:
        lesson.report(done / lesson.rounds)
        model = deepcopy(model)
        penalties = Penalties(*(weights[name] for name in Penalties._fields))
        drawn = np.ascontiguousarray(counts.by_item[:, :factors].T)
        for _ in range(sweeps):
            model.sweep(seen, penalties, text_pull(model.item_factors, drawn, weights["text"]))
        return model

    def tuned_from(model: Factorisation) -> tuple[dict[str, float], Factorisation]:
        return tune(
            _FIRST_WEIGHTS,
            lambda weights: improved(model, weights, _TRIAL_SWEEPS),
            lambda trial: lesson.error(trial.rate),
        )

    weights, best = _FIRST_WEIGHTS, model
    for done in range(lesson.rounds):
        counts = expect_topics(documents, _mixtures(model), topics)
        topics = _normalised(counts.by_word + _WORD_PRIOR)
        if done == lesson.rounds // 2:
            weights, model = tuned_from(model)
        model = improved(model, weights, sweeps=2)
        best = min(best, model, key=lambda each: lesson.error(each.rate))

    def likelihoods(pairs: Pairs, corpus: Corpus) -> dict[str, Float32Array]:
        items = pairs.items.repeat(np.diff(corpus.token_starts))
        return {"blind": np.log(np.vecdot(_mixtures(model)[items], topics[corpus.words]))}  # Eq. 16

    return Fit(best.rate, weights, likelihoods)


def text_pull(item_factors: Float32Array, drawn: Float32Array, weight: float) -> Pull:
    """Differentiate -μ Σ n_z log θ_z. Both arrays are (topics, items)."""
    expected = softmax(item_factors, axis=0) * drawn.sum(axis=0)
    # More than the true curvature, so that no step moves a logit by more than 1.
    return Pull(weight * (expected - drawn), weight * np.maximum(expected, drawn))


def expect_topics(documents: Sparse, mixtures: Float32Array, topics: Float32Array) -> TopicCounts:
    """Share each word among the topics, in proportion to θ_iz φ_zw."""
    counts = TopicCounts(np.zeros_like(mixtures), np.zeros_like(topics))
    _expect(documents.indptr, documents.indices, documents.data, mixtures, topics, counts)
    return counts


@kernel
def _expect(
    starts: Int32Array,
    words: Int32Array,
    uses: Float32Array,
    mixtures: Float32Array,
    topics: Float32Array,
    counts: TopicCounts,
) -> None:
    by_item, by_word = counts
    width = topics.shape[1]
    for item in range(len(starts) - 1):
        for entry in range(starts[item], starts[item + 1]):
            word, chance = words[entry], spread(0.0)
            for at in range(0, width, LANES):
                chance += load(mixtures, (item, at)) * load(topics, (word, at))
            share = uses[entry] / total(chance)
            for at in range(0, width, LANES):
                drawn = load(mixtures, (item, at)) * load(topics, (word, at)) * share
                store(by_item, (item, at), load(by_item, (item, at)) + drawn)
                store(by_word, (word, at), load(by_word, (word, at)) + drawn)


def _mixtures(model: Factorisation) -> Float32Array:
    factors, items = model.item_factors.shape
    mixtures = np.zeros((items, padded(factors)), np.float32)
    mixtures[:, :factors] = softmax(model.item_factors, axis=0).T
    return mixtures


def _normalised(counts: np.ndarray) -> Float32Array:
    return np.asarray(counts / counts.sum(axis=0, dtype=np.float64), np.float32)
