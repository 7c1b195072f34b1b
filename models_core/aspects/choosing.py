"""Which aspects a training learns, and their seed words as numbers."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.aspects.seeds import MOST_ASPECTS, OTHER, STARTER_SEEDS, Seed, aspect_id
from models_core.text.corpus import Vocabulary

_FEWEST_MARKS = 10


def with_marked(found: Sequence[Seed], marks: Mapping[str, Float32Array]) -> list[Seed]:
    """Put the aspects that reviewers mark first. Each takes over a found one that has its word."""
    starters = [seed for seeds in STARTER_SEEDS.values() for seed in seeds]
    marked: dict[str, Seed] = {}
    rest = list(found)
    for name, given in marks.items():
        if np.isfinite(given).sum() < _FEWEST_MARKS or aspect_id(name) in ("", OTHER):
            continue
        words = re.findall(r"[^\W_]+", name.casefold())
        alike = [seed for seed in rest if seed.id == aspect_id(name) or seed.name in words]
        rest = [seed for seed in rest if seed not in alike]
        alike += [seed for seed in starters if seed.id == aspect_id(name)][:1]
        words += [word for seed in alike for word in seed.words]
        marked.setdefault(aspect_id(name), Seed(aspect_id(name), name, tuple(dict.fromkeys(words))))
    return [*marked.values(), *rest][:MOST_ASPECTS]


def seed_numbers(seeds: Sequence[Seed], vocabulary: Vocabulary) -> list[Int32Array]:
    """Read each aspect's seed words as reviews are read. A shared word goes to its first aspect."""
    corpus = vocabulary.encode(["\n".join(seed.words) for seed in seeds])
    starts = corpus.token_starts
    return [
        np.setdiff1d(corpus.words[starts[at] : starts[at + 1]], corpus.words[: starts[at]])
        for at in range(len(seeds))
    ]
