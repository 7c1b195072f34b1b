"""r = α + β_u + β_i + γ_u · γ_i, fitted by exact steps on one coordinate at a time."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import kernel
from models_core.evaluation.lesson import Pairs
from models_core.observations import Observations

_USER_BIAS, _ITEM_BIAS, _FIRST_FACTOR = range(3)
_FIRST_SPREAD = 0.1


class Penalties(NamedTuple):
    """The weight of each kind of parameter's square, where a squared error weighs 1."""

    user_bias: float
    item_bias: float
    user_factors: float
    item_factors: float


class Pull(NamedTuple):
    """A further loss on the items' factors, as its slope and curvature where they now stand."""

    slopes: Float32Array  # (factors, items)
    curvatures: Float32Array


@dataclass
class Factorisation:
    """A bias is a factor whose partner on the other side is held at 1."""

    offset: float
    users: Float32Array  # (coordinates, rows)
    items: Float32Array
    residuals: Float32Array  # of the training ratings

    @classmethod
    def start(cls, seen: Observations, factors: int, rng: np.random.Generator) -> Self:
        """Give the items small random factors."""
        users, items = (
            np.zeros((_FIRST_FACTOR + factors, rows.max() + 1), np.float32)
            for rows in (seen.users, seen.items)
        )
        users[_ITEM_BIAS] = items[_USER_BIAS] = 1
        model = cls(0.0, users, items, seen.ratings.copy())
        model.item_factors[:] = rng.normal(0, _FIRST_SPREAD, model.item_factors.shape)
        return model

    @property
    def item_factors(self) -> Float32Array:
        """γ_i, as (factors, rows)."""
        return self.items[_FIRST_FACTOR:]

    def rate(self, pairs: Pairs) -> Float32Array:
        """Predict standardised ratings."""
        products = self.users[:, pairs.users] * self.items[:, pairs.items]
        return np.asarray(self.offset + products.sum(axis=0), np.float32)

    def sweep(self, seen: Observations, penalties: Penalties, pull: Pull | None = None) -> None:
        """Step every parameter once. A penalty of infinity leaves a bias at zero."""
        shift = float(self.residuals.mean(dtype=np.float64))
        self.offset += shift
        self.residuals -= shift

        def step(at: int, penalty: float, *, of_items: bool, pull: Pull | None = None) -> None:
            sides = (self.users[at], seen.users), (self.items[at], seen.items)
            (own, rows), (other, other_rows) = sides[::-1] if of_items else sides
            slopes, curvatures = penalty * own, np.full_like(own, penalty)
            if pull is not None:
                slopes += pull.slopes[at - _FIRST_FACTOR]
                curvatures += pull.curvatures[at - _FIRST_FACTOR]
            _step(own, rows, other, other_rows, self.residuals, Pull(slopes, curvatures))

        if np.isfinite(penalties.item_bias):
            step(_ITEM_BIAS, penalties.item_bias, of_items=True)
        if np.isfinite(penalties.user_bias):
            step(_USER_BIAS, penalties.user_bias, of_items=False)
        for factor in range(_FIRST_FACTOR, len(self.users)):
            step(factor, penalties.user_factors, of_items=False)
            step(factor, penalties.item_factors, of_items=True, pull=pull)


@kernel
def _step(
    own: Float32Array,
    rows: Int32Array,
    other: Float32Array,
    other_rows: Int32Array,
    residuals: Float32Array,
    prior: Pull,
) -> None:
    """Take a Newton step on one coordinate of every row. It uses up `prior`."""
    slopes, curvatures = prior
    for review in range(len(residuals)):
        row, partner = np.uint32(rows[review]), other[np.uint32(other_rows[review])]
        slopes[row] -= partner * residuals[review]
        curvatures[row] += partner * partner
    steps = -slopes / curvatures
    own += steps
    for review in range(len(residuals)):
        residuals[review] -= steps[np.uint32(rows[review])] * other[np.uint32(other_rows[review])]
