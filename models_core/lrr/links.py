"""From an aspect's score to its rating: Eq. 2, the manual's square, or the paper's identity."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from models_core.arrays import Float64Array

LinkName = Literal["linear", "exp", "square"]

_HIGHEST_EXPONENT = 20.0  # far above any rating; keeps a line search's wildest trial finite


class Link(NamedTuple):
    """A link function, its derivative and its inverse."""

    rating: Callable[[Float64Array], Float64Array]
    slope: Callable[[Float64Array], Float64Array]
    score: Callable[[Float64Array], Float64Array]


def _exp(scores: Float64Array) -> Float64Array:
    return np.exp(np.minimum(scores, _HIGHEST_EXPONENT))


LINKS: dict[LinkName, Link] = {
    "linear": Link(np.positive, np.ones_like, np.positive),
    "exp": Link(_exp, _exp, np.log),
    "square": Link(np.square, lambda scores: 2 * scores, np.sqrt),
}
