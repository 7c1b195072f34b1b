"""Which of a user's liked items or aspects is behind a signal, so that a reason can name it."""

import numpy as np

from models_core.arrays import Int32Array
from models_core.compiled import hot
from models_core.ranking.links import Links
from models_core.ranking.shelf import FACTORS, SLOTS, Taste
from models_core.ranking.signals import Probe

NO_SOURCE = -1
_MOST_COMPARED = 48  # of a user's liked items, the newest
_LEAST_COSINE = 0.1  # for two items to be called alike


@hot
def tied(probe: Probe, neighbours: Links, item: int) -> int:
    """Return the liked item whose reviewers most often reviewed this one."""
    starts, targets, weights = neighbours
    source, strongest = NO_SOURCE, np.float32(0)
    for at in range(max(len(probe.liked) - _MOST_COMPARED, 0), len(probe.liked)):
        other, tie = probe.liked[at], np.float32(0)
        if other < len(starts) - 1:
            for link in range(np.uint64(starts[other]), np.uint64(starts[other + 1])):
                tie += weights[link] * np.float32(targets[link] == item)
        if tie > strongest:
            source, strongest = other, tie
    return source


@hot
def closest(probe: Probe, item: int, first: int, last: int) -> int:
    """Return the liked item that is most like this one in a range of columns."""
    codes, steps = probe.shelf.codes, probe.shelf.steps
    source, highest = NO_SOURCE, np.float32(_LEAST_COSINE)
    for at in range(max(len(probe.liked) - _MOST_COMPARED, 0), len(probe.liked)):
        other, cosine = probe.liked[at], np.float32(0)
        if other != item:
            for column in range(np.uint64(first), np.uint64(last)):
                both = np.float32(codes[item, column]) * np.float32(codes[other, column])
                cosine += both * steps[column] * steps[column]
        if cosine > highest:
            source, highest = other, cosine
    return source


@hot
def best_label(probe: Probe, item: int) -> int:
    """Return the label that does most for an item."""
    labels, lifts = probe.shelf.labels, probe.label_lifts
    label = labels[item, 0]
    for slot in range(SLOTS):
        if lifts[labels[item, slot]] > lifts[label]:
            label = labels[item, slot]
    return int(label)


@hot
def namesake(probe: Probe, item: int) -> int:
    """Return the newest liked item that shares this one's best label."""
    labels, label = probe.shelf.labels, best_label(probe, item)
    for at in range(len(probe.liked) - 1, -1, -1):
        other = probe.liked[at]
        for slot in range(SLOTS):
            if labels[other, slot] == label and other != item:
                return int(other)
    return NO_SOURCE


@hot
def best_aspect(probe: Probe, item: int, taste: Taste, names: Int32Array) -> int:
    """Of the aspects that the user minds and the item does well on, name the one that adds most."""
    source, most = NO_SOURCE, np.float32(0)
    for at, name in enumerate(names):
        column = FACTORS + len(taste.factors) + at
        keenness = taste.interests[at] - taste.usual_interests[at]
        part = keenness * probe.shelf.steps[column] * probe.shelf.codes[item, column]
        if name != NO_SOURCE and keenness > 0 and part > most:
            source, most = name, part
    return source
