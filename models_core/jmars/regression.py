"""Prior means as a regression on traits (Agarwal and Chen, 2009).

The published priors are centred on zero. Here each group of traits may move them, under a penalty
that the group learns for itself, so a useless group drops out.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse  # loads `linalg` on first use, which serving never makes

from models_core.arrays import Float32Array
from models_core.jmars.parameters import BIAS
from models_core.jmars.traits import ACTIVITY, CONSTANT, GROUPS, TEXT, UNDERTONE, Traits

_SOLVER_STEPS = 5  # the next step of the fit carries on from where they stop
_FIRST_PENALTY = 20.0
_PENALTY_RANGE = (0.1, 1e5)


class TraitRegression(NamedTuple):
    """From traits to the prior means of the bias and the factors."""

    weights: Float32Array  # (traits, factors)
    penalties: Float32Array  # (groups, factors); infinite where a weight stays zero

    def improve(self, traits: Traits, pulls: Float32Array, curvatures: Float32Array) -> None:
        """Take a Newton step, given the rows' pull on their prior means and its curvature."""
        groups = GROUPS[: traits.width]
        free = np.isfinite(self.penalties)[groups]
        penalties = np.where(free, self.penalties[groups], 0)
        squares = traits.squared().transposed_times(curvatures) * free
        scales = free / np.sqrt(squares + penalties + ~free)  # Jacobi's preconditioner

        def curve(flat: np.ndarray) -> np.ndarray:
            move = flat.reshape(scales.shape) * scales
            bend = traits.transposed_times(curvatures * traits.times(move)) + penalties * move
            return np.ravel(bend * scales)

        pull = (traits.transposed_times(pulls) - penalties * self.weights) * scales
        system = scipy.sparse.linalg.LinearOperator((pull.size, pull.size), curve, dtype=np.float32)
        move, _ = scipy.sparse.linalg.cg(
            system, pull.ravel(), rtol=1e-2, atol=1e-6, maxiter=_SOLVER_STEPS
        )
        self.weights[:] += move.reshape(scales.shape) * scales

        # MacKay's update: the number of well-determined weights over their sum of squares.
        firsts = np.flatnonzero(np.diff(groups, prepend=-1))
        sums = np.add.reduceat(np.stack([squares * scales**2, self.weights**2]), firsts, axis=1)
        sums[..., BIAS + 1 :] = sums[..., BIAS + 1 :].sum(axis=-1, keepdims=True)
        learned = np.clip((sums[0] + 1) / (sums[1] + 1 / _FIRST_PENALTY), *_PENALTY_RANGE)
        held = self.penalties[: len(firsts)]
        np.copyto(held, learned, where=np.isfinite(held))


def blank_regression(traits: Traits, factors: int, *, of_items: bool) -> TraitRegression:
    """Start from zero means."""
    penalties = np.full((GROUPS[-1] + 1, factors), _FIRST_PENALTY, np.float32)
    # A text profile holds the very reviews being fitted, and would count their stars twice.
    penalties[TEXT, BIAS] = np.inf
    penalties[[ACTIVITY, UNDERTONE], BIAS + 1 :] = np.inf
    # The items' constant is the common bias b_0, and the users' is the average user's factors.
    penalties[CONSTANT, (np.arange(factors) == BIAS) != of_items] = np.inf
    return TraitRegression(np.zeros((traits.width, factors), np.float32), penalties)
