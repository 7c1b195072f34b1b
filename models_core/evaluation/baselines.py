"""The models that read no text."""

import numpy as np

from models_core.arrays import Float32Array
from models_core.biases import fit_biases
from models_core.evaluation.factorisation import Factorisation, Penalties
from models_core.evaluation.lesson import Fit, Lesson, Pairs
from models_core.evaluation.tuning import Weights, tune
from models_core.text.corpus import Corpus

FIRST_BIAS_PENALTIES = {"user_bias": 4.0, "item_bias": 4.0}
_FIRST_FACTOR_PENALTY = 8.0
_SWEEPS = 25


def fit_offset(lesson: Lesson) -> Fit:
    """Predict the mean rating, and each word by its share of the training text."""

    def unigram(_: Pairs, corpus: Corpus) -> dict[str, Float32Array]:
        counts = np.bincount(lesson.text[1].words)
        return {"blind": np.log(counts[corpus.words] / counts.sum(), dtype=np.float32)}

    return Fit(lambda pairs: np.zeros(len(pairs.users), np.float32), {}, unigram)


def fit_tuned_biases(lesson: Lesson) -> Fit:
    """Add a shrunken bias for the user and one for the item."""
    tuned, biases = tune(
        FIRST_BIAS_PENALTIES,
        lambda weights: fit_biases(lesson.seen, weights["user_bias"], weights["item_bias"]),
        lambda biases: lesson.error(lambda pairs: biases.predict(*pairs)),
    )
    return Fit(lambda pairs: biases.predict(*pairs), tuned)


def fit_pmf(lesson: Lesson, factors: int, *, biased: bool) -> Fit:
    """Factorise the centred ratings. Mnih and Salakhutdinov's PMF (2007) has no biases."""

    def fit(weights: Weights) -> Factorisation:
        lesson.report(0.5)
        biases = (weights.get(name, np.inf) for name in FIRST_BIAS_PENALTIES)
        # Scale moves freely between the two sides, so one penalty serves both.
        penalties = Penalties(*biases, *[weights["factors"]] * 2)
        model = Factorisation.start(lesson.seen, factors, np.random.default_rng(lesson.seed))
        for _ in range(_SWEEPS):
            model.sweep(lesson.seen, penalties)
        return model

    start = {"factors": _FIRST_FACTOR_PENALTY} | (FIRST_BIAS_PENALTIES if biased else {})
    tuned, model = tune(start, fit, lambda model: lesson.error(model.rate))
    return Fit(model.rate, tuned)
