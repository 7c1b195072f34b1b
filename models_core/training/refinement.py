"""The default preset's rating model: M-steps on the frozen reading, steered by held-out ratings."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np

from models_core.biases import Biases
from models_core.jmars.fitting import Rater, first_rater, grouping, improve
from models_core.jmars.objective import Evidence, Link
from models_core.jmars.parameters import rate
from models_core.jmars.traits import no_traits
from models_core.predictor import Predictor
from models_core.training.groundwork import Groundwork
from models_core.training_settings import TrainingSettings

_FACTORS = 15  # with the bias, two whole vectors
_STRIDE = 2  # steps between looks at the held-out ratings
_FEWEST_STRIDES, _MOST_STRIDES = 6, 30
_LEAST_GAIN = 2e-4  # in the held-out error, over two strides, for more to be worth their time
_TEXT_WEIGHTS = (0.0, 1.0)
_FINAL_STEPS = 6
_WELL_KNOWN = 20  # reviews for each user


class Refinement:
    """Call `choose`, then `finish`."""

    def __init__(
        self, ground: Groundwork, biases: Biases, settings: TrainingSettings, link: Link
    ) -> None:
        self._biases, self._settings = biases, settings
        self._noise, self._link = biases.noise, link._replace(text_weight=_TEXT_WEIGHTS[0])
        self._stand_on(ground)
        self._rater = first_rater(
            (self._groupings[0].traits, self._groupings[1].traits),
            (ground.offsets.shape[1], settings.factors or _FACTORS),
            np.random.default_rng(settings.seed),
            bayesian=settings.uses("learned_priors"),
        )

    def choose(self, report: Callable[[float, float], None]) -> Predictor:
        """Step until the held-out error stops falling, then try the text's weights."""
        seen = self._ground.seen
        baseline = seen.error(
            self._biases.predict(seen.users[seen.held_out], seen.items[seen.held_out])
        )
        errors = []
        for stride in range(1, _MOST_STRIDES + 1):
            errors.append(error := self._step(self._rater, self._link, _STRIDE))
            report(stride / _MOST_STRIDES, error)
            if error < baseline:
                # The more a model explains, the more of its error is its own and not noise.
                self._noise = self._biases.noise * max(error / baseline, 0.7) ** 2
            if stride >= _FEWEST_STRIDES and not error < errors[-3] * (1 - _LEAST_GAIN):
                break
        trials = [
            (deepcopy(self._rater), self._link._replace(text_weight=w)) for w in _TEXT_WEIGHTS
        ]
        self._rater, self._link = min(
            trials, key=lambda trial: self._step(trial[0], trial[1], 2 * _STRIDE)
        )
        return self._ground.predictor(deepcopy(self._rater), self._link, 1 / self._noise)

    def finish(self, ground: Groundwork) -> Predictor:
        """Keep the choices, and take in the reviews that were held out."""
        self._stand_on(ground)
        self._step(self._rater, self._link, _FINAL_STEPS)
        return ground.predictor(self._rater, self._link, 1 / self._noise)

    def _stand_on(self, ground: Groundwork) -> None:
        self._ground, self._tallies, seen = ground, ground.reviews.passages.tallies(), ground.seen
        users, items = (
            traits if self._settings.uses("traits") else no_traits(len(traits.dense))
            for traits in ground.traits
        )
        by_user = grouping(seen.users, seen.fitted, users)
        if len(by_user.reviews) < _WELL_KNOWN * len(users.dense):
            # So few ratings cannot tell a user's bias from noise, but validation can.
            by_user = by_user._replace(
                bias_precision=self._biases.user_penalty / self._biases.noise
            )
        self._groupings = by_user, grouping(seen.items, seen.fitted, items)

    def _step(self, rater: Rater, link: Link, steps: int) -> float:
        seen, offsets = self._ground.seen, self._ground.offsets
        rater.parameters.offsets[:, : offsets.shape[1]] = offsets * self._settings.uses("offsets")
        precisions = (seen.fitted / self._noise).astype(np.float32)
        evidence = Evidence(seen.users, seen.items, seen.ratings, precisions, self._tallies, link)
        improve(rater, evidence, *self._groupings, steps)
        held_out = seen.users[seen.held_out], seen.items[seen.held_out]
        return seen.error(rate(rater.parameters, *held_out).overall)
