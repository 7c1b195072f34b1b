"""A saved model: `k<TAB>V`, mu, k rows of Sigma, k rows of an intercept and V weights, sigma^2.

The package's own files end there, and are read as the manual's model. Any other model goes on with
a line for its link, a line of its other settings, k rows of V affinities and, if it smooths, k rows
of the smoother's intercept and V weights.
"""

from collections.abc import Iterator

import numpy as np

from models_core.arrays import Float64Array
from models_core.lrr.aspect_weights import WeightPrior
from models_core.lrr.fitting import MANUAL
from models_core.lrr.formats.lines import (
    MOST_WORDS,
    check_aspects,
    read_numbers,
    split_lines,
    write_numbers,
)
from models_core.lrr.links import LINKS
from models_core.lrr.model import STARS, Regression
from models_core.lrr.reading import Reading
from models_core.lrr.smoothing import Smoother
from models_core.lrr.word_weights import Lexicon
from models_core.reviews import Scale

_PACKAGE_SETTINGS = (MANUAL.reading, MANUAL.confidence, STARS)
_LEAST_VARIANCE = 1e-12


def write_model(model: Regression) -> Iterator[str]:
    """Yield the lines of a model file."""
    (intercepts, weights), prior, reading, affinities, scale, smoother = model
    yield "\t".join(map(str, weights.shape))
    betas = np.column_stack([intercepts, weights])
    yield from map(write_numbers, [prior.mean, *prior.covariance, *betas, [prior.noise]])
    if (reading, prior.confidence, scale) == _PACKAGE_SETTINGS and smoother is None:
        return
    yield reading.link
    share = 0.0 if smoother is None else smoother.share
    yield from map(write_numbers, [[*reading[1:], prior.confidence, share, *scale], *affinities])
    if smoother is not None:
        yield from map(write_numbers, np.column_stack([smoother.intercepts, smoother.weights]))


def read_model(text: str) -> Regression:
    """Read a model that the package or `write_model` saved."""
    lines = split_lines(text.rstrip())

    def rows(first: int, count: int, width: int) -> Float64Array:
        if first + count > len(lines):
            raise ValueError(f"it ends too soon, at line {len(lines)}")
        return np.array([read_numbers(lines[i], i + 1, width) for i in range(first, first + count)])

    aspects, words = map(int, rows(0, 1, 2)[0])
    check_aspects(aspects)
    if not 1 <= words <= MOST_WORDS:
        raise ValueError(f"line 1 should give 1 to {MOST_WORDS:,} words, not {words}")
    mean, covariance = rows(1, 1, aspects)[0], rows(2, aspects, aspects)
    betas = rows(2 + aspects, aspects, words + 1)
    noise = rows(2 + 2 * aspects, 1, 1).item()
    variances = np.append(np.linalg.eigvalsh(covariance), noise)
    if variances.min() < _LEAST_VARIANCE or not np.allclose(covariance, covariance.T):
        raise ValueError("Sigma should be symmetric and positive definite, and sigma positive")

    reading, confidence, scale = _PACKAGE_SETTINGS
    affinities, smoother = np.full((aspects, words), 1 / aspects), None
    if (end := 3 + 2 * aspects) < len(lines):
        numbers = rows(end + 1, 1, 9)[0]
        reading, confidence, share, scale = _settings(lines[end].strip(), numbers, end + 1)
        affinities = rows(end + 2, aspects, words).clip(0, 1)
        if share:
            table = rows(end + 2 + aspects, aspects, words + 1)
            smoother = Smoother(table[:, 0], table[:, 1:], share)
    lexicon = Lexicon(betas[:, 0], betas[:, 1:])
    prior = WeightPrior(mean, covariance, noise, confidence)
    return Regression(lexicon, prior, reading, affinities, scale, smoother)


def _settings(link: str, numbers: Float64Array, line: int) -> tuple[Reading, float, float, Scale]:
    regrouping, words, share, attention, clipped, confidence, smoothing, *scale = numbers.tolist()
    if link not in LINKS:
        raise ValueError(f"line {line} should name a link: {', '.join(LINKS)}")
    if numbers.min() < 0 or max(regrouping, smoothing) > 1 or scale[0] >= scale[1]:
        raise ValueError(f"line {line + 1} holds a setting that is out of range")
    reading = Reading(link, regrouping, words, share, attention, bool(clipped))
    return reading, confidence, smoothing, Scale(*scale)
