"""Whether a new model may activate by itself."""

import dataclasses
from collections.abc import Mapping

import numpy as np

_CLEARLY = 2.0  # standard errors
_RATING_SLACK = 0.02  # of the baseline's error: a loss smaller than this is not worth a refusal
_ROUNDING = 1e-4  # the baseline makes no error at all where all ratings are equal
_RANKING_SLACK = 0.2


def objection(figures: Mapping[str, float], parts: object) -> str | None:
    """Object to a NaN, or to figures that are clearly worse than the baselines'."""
    if _holds_nan((parts, *figures.values())):
        return "it holds values that are not numbers"
    if "mse" in figures:
        ours, theirs = figures["mse"], figures["biases_mse"]
        slack = max(_CLEARLY * figures["mse_gap_error"], _RATING_SLACK * theirs, _ROUNDING)
        if ours - theirs > slack:
            return f"its squared rating error is {ours:.4g}, and that of plain biases {theirs:.4g}"
    if "ndcg" in figures:
        ours, theirs = figures["ndcg"], figures["popular_ndcg"]
        slack = max(_CLEARLY * figures.get("ndcg_gap_error", 0), _RANKING_SLACK * theirs)
        if theirs - ours > slack:
            return f"its NDCG@10 is {ours:.4g}, and that of the most popular items {theirs:.4g}"
    return None


def _holds_nan(value: object) -> bool:
    if isinstance(value, np.ndarray | float):
        return np.asarray(value).dtype.kind == "f" and bool(np.isnan(value).any())
    if dataclasses.is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in dataclasses.fields(value))
    return isinstance(value, tuple) and any(map(_holds_nan, value))
