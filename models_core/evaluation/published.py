"""JMARS as published, with the weights that the paper tunes on its development set tuned too."""

from copy import deepcopy
from functools import partial

import numpy as np

from models_core.arrays import Float32Array
from models_core.evaluation.baselines import fit_pmf
from models_core.evaluation.lesson import Fit, Lesson, Pairs
from models_core.evaluation.tuning import Weights, tune
from models_core.jmars.anchors import anchor
from models_core.jmars.chain import expectations
from models_core.jmars.fitting import Rater, grouping, improve
from models_core.jmars.gibbs_em import PRECISION, GibbsEM, published_link
from models_core.jmars.objective import Evidence
from models_core.jmars.parameters import BIAS, rate
from models_core.jmars.perplexity import count_item_words, kind_shares, word_likelihoods
from models_core.jmars.traits import no_traits
from models_core.text.corpus import Corpus

_STEPS, _TRIAL_STEPS = 2, 4  # Newton steps, where the paper takes ten along the gradient


def fit_published(lesson: Lesson, factors: int, aspects: int) -> Fit:
    """Run Gibbs EM with no seed words (section 4.3), and tune the weights halfway.

    Ratings come from the round that is best on validation, and words from the last.
    """
    seen, (vocabulary, corpus) = lesson.seen, lesson.text
    rng = np.random.default_rng(lesson.seed)
    link = published_link(lesson.standard, lesson.scale)
    joint = GibbsEM(
        lesson.text,
        seen,
        shape=(int(seen.items.max()), aspects, factors),
        anchors=anchor(corpus, [], len(vocabulary)),
        tones=None,
        link=link,
        rng=rng,
    )
    # Without its text the model is PMF with biases, whose weights are quick to tune.
    weights = {"ratings": PRECISION / 2} | fit_pmf(lesson, factors, biased=True).tuned
    best, error = deepcopy(joint.rater), partial(_error, lesson)
    for done in range(lesson.rounds):
        lesson.report(done / lesson.rounds)
        if done == lesson.rounds // 2:
            weights, joint.rater = _tune(lesson, joint, weights)
        joint.evidence = _weigh(joint.rater, joint.evidence, weights)
        joint.run_round(_STEPS)
        if error(joint.rater) < error(best):  # the M_a keep growing, which loosens v's prior
            best = deepcopy(joint.rater)

    def likelihoods(pairs: Pairs, held_out: Corpus) -> dict[str, Float32Array]:
        language = joint.language()
        item_words = count_item_words(language, corpus, seen.items, joint.outcomes)
        expected = expectations(joint.rater.parameters, *pairs, link)
        words = word_likelihoods(language, item_words, held_out, pairs.items, expected)
        return {
            "own_switch": words.with_own_switch(language.switch, rng),
            "blind": words.with_switch(kind_shares(language, joint.outcomes)),
        }

    return Fit(lambda pairs: rate(best.parameters, *pairs).overall, weights, likelihoods)


def _tune(lesson: Lesson, joint: GibbsEM, start: Weights) -> tuple[dict[str, float], Rater]:
    """Try M-steps under other weights, all on the words' present outcomes."""
    seen = lesson.seen
    users, items = (grouping(rows, seen.fitted, no_traits(rows.max() + 1)) for rows in seen[:2])

    def fit(weights: Weights) -> Rater:
        lesson.report(0.5)
        rater = deepcopy(joint.rater)
        improve(rater, _weigh(rater, joint.evidence, weights), users, items, _TRIAL_STEPS)
        return rater

    return tune(start, fit, partial(_error, lesson))


def _error(lesson: Lesson, rater: Rater) -> float:
    return lesson.error(lambda pairs: rate(rater.parameters, *pairs).overall)


def _weigh(rater: Rater, evidence: Evidence, weights: Weights) -> Evidence:
    """Set the rater's priors, and return the evidence with the ratings' precision.

    `ratings` is ε⁻² of Eq. 14. The others weigh a parameter's square against a squared error.
    """
    precision = 2 * weights["ratings"]
    for population, bias in ((rater.users, "user_bias"), (rater.items, "item_bias")):
        population.precisions[:] = precision * weights["factors"]
        population.precisions[BIAS] = precision * weights[bias]
    return evidence._replace(precisions=np.full_like(evidence.ratings, precision))
