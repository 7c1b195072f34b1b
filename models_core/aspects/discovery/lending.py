"""What the starter sets may lend: only aspects that the reviews themselves bear out."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import Float64Array
from models_core.aspects.discovery.excerpt import Excerpt
from models_core.aspects.seeds import STARTER_SEEDS, Seed

_IN_USE = 2e-5  # of all tokens
_COMMON = 5e-5
_LEAST_FIT = 0.25  # a set's own domain scores about 0.5, and others about 0.1
_LEAST_COMMON_SHARE = 0.7


def fitting_set(excerpt: Excerpt, verdicts: Float64Array) -> list[Seed]:
    """Return the starter set whose words are both common here and judged here, if there is one."""

    def fit(seeds: Sequence[Seed]) -> float:
        words = [word for seed in seeds for word in seed.words]
        judged = verdicts[excerpt.numbers(words)].sum() / max(verdicts.sum(), 1)
        return float(judged) * _common_share(excerpt, words)

    best = max(STARTER_SEEDS.values(), key=fit)
    return [_in_use(excerpt, seed) for seed in best] if fit(best) >= _LEAST_FIT else []


def fitting_aspect(excerpt: Excerpt, noun: int) -> Seed | None:
    """Return a starter aspect that holds the noun, and whose other words are common here too."""
    for seeds in STARTER_SEEDS.values():
        for seed in seeds:
            if (
                noun in excerpt.numbers(seed.words)
                and _common_share(excerpt, seed.words) >= _LEAST_COMMON_SHARE
            ):
                return _in_use(excerpt, seed)
    return None


def _common_share(excerpt: Excerpt, words: Sequence[str]) -> float:
    uses = excerpt.uses[excerpt.numbers(words)]
    return np.count_nonzero(uses > _COMMON * len(excerpt.tokens)) / len(words)


def _in_use(excerpt: Excerpt, seed: Seed) -> Seed:
    least = _IN_USE * len(excerpt.tokens)
    used = (word for word in seed.words if excerpt.uses[excerpt.numbers([word])].sum() > least)
    return seed._replace(words=tuple(used))
