"""The one search by which every compared model's weights are chosen."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import TypeVar

Model = TypeVar("Model")
Weights = Mapping[str, float]

_STEP = 2.0
_MOST_TRIALS = 40  # after which no further pass begins
_LEAST_GAIN = 1e-4  # of the error, for a step to count as downhill


def tune(
    start: Weights, fit: Callable[[Weights], Model], error: Callable[[Model], float]
) -> tuple[dict[str, float], Model]:
    """Double or halve each weight in turn until nothing helps. Return the best, and their fit."""
    weights, best = dict(start), fit(start)
    least, tried = error(best), [weights]
    while len(tried) < _MOST_TRIALS:
        before = weights
        for name, step in product(start, (_STEP, 1 / _STEP)):
            while (trial := weights | {name: weights[name] * step}) not in tried:
                tried.append(trial)
                model = fit(trial)
                if not (found := error(model)) < least * (1 - _LEAST_GAIN):
                    break
                weights, best, least = trial, model, found
        if weights == before:
            break
    return weights, best
