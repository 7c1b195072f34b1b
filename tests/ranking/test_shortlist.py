"""The pruned search against scoring every item, on shelves of random numbers."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from models_core.lanes import LANES
from models_core.ranking.links import links_of
from models_core.ranking.shelf import NO_LABEL, SLOTS, stock_shelf
from models_core.ranking.shortlist import shortlist, sketch
from models_core.ranking.signals import DENSE, LINKED, Probe, Signal, signals_of

COLUMNS, LABELS = 160, 20


def random_site(rng, items):
    """Return a probe and sketches. Any column, link or label may be the one that decides."""

    def numbers(*shape):
        return (rng.standard_normal(shape) * rng.random(shape[-1]) ** 8).astype(np.float32)

    labels = rng.integers(LABELS, size=(items, SLOTS), dtype=np.uint32)
    shelf = stock_shelf(numbers(items, COLUMNS), labels)
    bearing = labels.ravel(), np.arange(items).repeat(SLOTS)
    bearers = links_of(csr_array((np.ones(labels.size), bearing), shape=(LABELS, items)))
    for item, row in enumerate(labels):  # an item bears a label once
        firsts = np.unique(row, return_index=True)[1]
        labels[item] = np.where(np.isin(np.arange(SLOTS), firsts), row, NO_LABEL)
    lifts = numbers(LABELS) * (np.arange(LABELS) != NO_LABEL)
    lifted, liked = np.arange(1, LABELS, dtype=np.int32), np.zeros(0, np.int32)
    linked = numbers(LINKED, items + LANES)
    return Probe(shelf, numbers(DENSE, COLUMNS), linked, lifts, lifted, liked), sketch(
        shelf, bearers
    )


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.integers(1, 400), st.integers(-9, 9), st.integers(0, 30))
def test_it_finds_what_scoring_every_item_finds(seed, items, newer, count):
    rng = np.random.default_rng(seed)
    probe, sketches = random_site(rng, items)
    for item in rng.integers(items, size=3):
        sketches.stale[item] = True
        probe.shelf.write(item, rng.standard_normal(COLUMNS, np.float32), probe.shelf.labels[0])
    weights = rng.random(len(Signal), np.float32)
    allowed = rng.random(max(items + newer, 0)) < rng.random()
    every = signals_of(probe, np.arange(len(allowed), dtype=np.int32)) @ weights

    found, scores = shortlist(probe, sketches, weights, allowed, count)

    assert allowed[found].all()
    assert len(set(found)) == len(found)
    np.testing.assert_allclose(scores, every[found], atol=1e-4)
    np.testing.assert_allclose(scores, np.sort(every[allowed])[::-1][:count], atol=1e-4)
