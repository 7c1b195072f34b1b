"""What the starter sets may lend: only aspects that the reviews themselves bear out."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import Float64Array
from models_core.aspects.discovery.excerpt import Excerpt
from models_core.aspects.seeds import STARTER_SEEDS, Seed

_COMMON, _TYPICAL = 5e-5, 2e-4  # a starter word's share of all tokens, in its own domain
_LEAST_EXPECTED = 0.25  # however short the text, one or two words prove nothing
# Shares of the words that are common. A whole set vouches for each of its aspects.
_SET_IN_USE, _ASPECT_IN_USE = 0.55, 0.7
_LEAST_JUDGED = 0.35  # the set's share of all verdicts
_PRIOR_VERDICTS = 20  # of which half go to the set


def fitting_set(excerpt: Excerpt, verdicts: Float64Array) -> list[Seed]:
    """Return the starter set whose words are both common here and judged here, if there is one."""
    best = max(STARTER_SEEDS.values(), key=lambda seeds: _in_use(excerpt, seeds))
    words = excerpt.numbers(word for seed in best for word in seed.words)
    judged = (verdicts[words].sum() + _PRIOR_VERDICTS / 2) / (verdicts.sum() + _PRIOR_VERDICTS)
    return best if _in_use(excerpt, best) >= _SET_IN_USE and judged >= _LEAST_JUDGED else []


def fitting_aspect(excerpt: Excerpt, noun: int) -> Seed | None:
    """Return a starter aspect that holds the noun, and whose other words are common here too."""
    for seeds in STARTER_SEEDS.values():
        for seed in seeds:
            if noun in excerpt.numbers(seed.words) and _in_use(excerpt, [seed]) >= _ASPECT_IN_USE:
                return seed
    return None


def _in_use(excerpt: Excerpt, seeds: Sequence[Seed]) -> float:
    """Count the seeds' words that are common, against how many a text this long should hold."""
    words = [word for seed in seeds for word in seed.words]
    common = np.sum(excerpt.uses[excerpt.numbers(words)] > _COMMON * len(excerpt.tokens))
    expected = max(_LEAST_EXPECTED, -np.expm1(-_TYPICAL * len(excerpt.tokens)))
    return float(common / (expected * len(words)))
