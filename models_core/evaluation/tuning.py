"""The one search by which every compared model's weights are chosen."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import TypeVar

Model = TypeVar("Model")
Weights = Mapping[str, float]

# Of the powers of two that multiply the starting weights. Whole ones first, then halves: a
# penalty on factors can be too weak at 16 and shut most of them off at 32.
_STRIDES = (1.0, 0.5)
_LEAST_GAIN = 1e-4  # of the error, for a step to count as downhill


def tune(
    start: Weights, fit: Callable[[Weights], Model], error: Callable[[Model], float]
) -> tuple[dict[str, float], Model]:
    """Raise or lower each weight in turn until nothing helps. Return the best, and their fit."""

    def weights_at(powers: Weights) -> dict[str, float]:
        return {name: start[name] * 2 ** powers[name] for name in start}

    powers, best = dict.fromkeys(start, 0.0), fit(start)
    least, tried = error(best), [powers]
    for stride in _STRIDES:
        before = None
        while powers != before:
            before = powers
            for name, step in product(start, (stride, -stride)):
                while (trial := powers | {name: powers[name] + step}) not in tried:
                    tried.append(trial)
                    model = fit(weights_at(trial))
                    if not (found := error(model)) < least * (1 - _LEAST_GAIN):
                        break
                    powers, best, least = trial, model, found
    return weights_at(powers), best
