"""How long each preset runs Gibbs EM. Both end with some rounds over every review."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np

from models_core.aspects.membership import topics_of
from models_core.jmars.fitting import Rater
from models_core.jmars.gibbs_em import GibbsEM
from models_core.text.corpus import Corpus

PAPER_ROUNDS, PAPER_STEPS = 500, 10  # section 4.3
_MOST_ROUNDS = 15
SWEEPS, _STEPS = 4, 2  # in a round of the default preset, where words settle the slower
_LEAST_GAIN = 0.004  # nats a word, for another round to be worth its time
_FINAL_SHARE = 0.1

Report = Callable[[float, float | None], None]


def run_for(joint: GibbsEM, rounds: int, steps: int, report: Report) -> Rater:
    """Run so many rounds, and return the rating model as it was before it saw every review."""
    draft = joint.rater
    for done in range(rounds):
        if done == int((1 - _FINAL_SHARE) * rounds):
            draft = deepcopy(joint.rater)
            joint.admit_held_out()
        error = joint.run_round(steps)
        report((done + 1) / rounds, error if draft is joint.rater else None)
    return draft


def run_until_settled(joint: GibbsEM, held_out: Corpus, report: Report) -> None:
    """Run until held-out words stop getting likelier."""
    likelihood = -np.inf
    for done in range(1, _MOST_ROUNDS + 1):
        joint.run_round(_STEPS, SWEEPS)
        report(1 - (1 - done / _MOST_ROUNDS) ** 3, None)  # it seldom takes half of them
        if len(held_out.words):
            topics = topics_of(joint.language(), joint.anchors.aspect_of_word, aspects=1)
            before, likelihood = likelihood, topics.log_likelihood(held_out)
            if likelihood < before + _LEAST_GAIN:
                break
    joint.admit_held_out()
    joint.run_round(0, SWEEPS)
