"""The words of titles and categories, called labels here to tell them from reviewers' words."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import UInt32Array, ranks_within, starts_of
from models_core.ranking.links import Links, Weighted, links_of
from models_core.ranking.matrices import Sparse, by_row
from models_core.ranking.shelf import NO_LABEL, SLOTS
from models_core.reviews import Listing
from models_core.text.english import FUNCTION, read_form
from models_core.text.scanner import scan

_MOST_LABELS = 64  # of one listing or query
_ACCENTS = dict.fromkeys(range(0x300, 0x370))

Labelling = tuple[str, ...]


@dataclass(frozen=True)
class Labels:
    """Labels are numbered from the commonest, after an empty one that pads the slots."""

    names: tuple[str, ...]
    items: Links  # that bear each label

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each label."""
        return {name: number for number, name in enumerate(self.names)}

    def slots(self, labellings: Sequence[Labelling]) -> UInt32Array:
        """Keep each item's rarest labels. Those of one item alone tie it to none, and come last."""
        matrix = _matrix(labellings, self.numbers)
        rows, labels = by_row(matrix, np.arange(len(labellings))), matrix.indices
        lone = self.items.starts[labels + 1] - self.items.starts[labels] < 2
        labels, places = labels[np.lexsort((-labels, lone, rows))], ranks_within(rows)
        slots = np.full((len(labellings), SLOTS), NO_LABEL, np.uint32)
        slots[rows[places < SLOTS], places[places < SLOTS]] = labels[places < SLOTS]
        return slots

    def bearers(self, name: str) -> Weighted:
        """Return the items that had a label in training."""
        return self.items.row(self.numbers.get(name, NO_LABEL))


def index_labels(labellings: Sequence[Labelling]) -> Labels:
    """Number the labels of a catalogue."""
    names = ("", *(name for name, _ in Counter(chain.from_iterable(labellings)).most_common()))
    matrix = _matrix(labellings, {name: number for number, name in enumerate(names)})
    return Labels(names, links_of(matrix.T.tocsr()))


def listing_text(listing: Listing) -> str:
    """Return the text that an item's labels come from."""
    return "\n".join((*listing.categories, listing.title))


def read_labels(texts: Sequence[str]) -> list[Labelling]:
    """Return each text's distinct labels. "The" is none, unless the text has no other."""
    tokens, spellings, _, _ = scan(texts)
    folded, forms = list(map(_fold, spellings)), tokens.forms.tolist()
    labellings = []
    for first, last in pairwise(tokens.text_starts.tolist()):
        found = dict(folded[form] for form in forms[first:last])
        telling = [label for label, tells in found.items() if tells] or list(found)
        labellings.append(tuple(telling[:_MOST_LABELS]))
    return labellings


def _fold(spelling: str) -> tuple[str, bool]:
    if spelling.isdigit():  # a year or a model number says much of an item
        return spelling, True
    word, role = read_form(spelling)
    return unicodedata.normalize("NFD", word).translate(_ACCENTS), role < FUNCTION


def _matrix(labellings: Sequence[Labelling], numbers: dict[str, int]) -> Sparse:
    rows = [[numbers[name] for name in names if name in numbers] for names in labellings]
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    parts = np.ones(len(columns), np.float32), columns, starts_of(np.fromiter(map(len, rows), int))
    return csr_array(parts, shape=(len(rows), len(numbers)))
