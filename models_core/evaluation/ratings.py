"""Squared errors of held-out ratings: in all (Table 3), and by how much was known (Figure 3)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.evaluation.intervals import BLOCKS, Sums, blocks_of
from models_core.evaluation.splits import Split
from models_core.reviews import UNKNOWN

Side = Literal["user", "item"]

BANDS = ("0", "1", "2", "3–5", "6–10", "11–20", "21–50", "51+")  # of training reviews
_BAND_STARTS = (1, 2, 3, 6, 11, 21, 51)


@dataclass(frozen=True)
class RatingErrors:
    """On the site's scale."""

    validation_mse: float
    by_block: Sums
    by_band: dict[Side, Sums]


def rating_errors(split: Split, validation: Float32Array, test: Float32Array) -> RatingErrors:
    """Measure a model's predictions of the two held-out parts."""
    errors = (test - split.test.ratings).astype(np.float64) ** 2

    def by_band(numbers: Int32Array, trained: Int32Array) -> Sums:
        counts = np.bincount(trained[trained != UNKNOWN] + 1, minlength=numbers.max() + 2)
        return Sums.of(errors, np.digitize(counts[numbers + 1], _BAND_STARTS), len(BANDS))

    return RatingErrors(
        float(np.mean((validation - split.validation.ratings) ** 2, dtype=np.float64)),
        Sums.of(errors, blocks_of(split.test), BLOCKS),
        {
            "user": by_band(split.test.users, split.training.users),
            "item": by_band(split.test.items, split.training.items),
        },
    )
