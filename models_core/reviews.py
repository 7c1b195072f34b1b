"""What the models learn from. Users and items are the store's numbers, used as array indices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from models_core.arrays import Float32Array, Int32Array, Int64Array

UNKNOWN = -1
"""In place of a user or item number: an anonymous author, or an item that the store lacks."""


class Scale(NamedTuple):
    """The lowest and highest rating that a site allows."""

    low: float
    high: float


@dataclass(frozen=True)
class Reviews:
    """Reviews as columns, oldest first."""

    numbers: Int64Array
    revisions: Int32Array  # with the number, says which text a quote points into
    users: Int32Array
    items: Int32Array
    ratings: Float32Array  # on the site's scale
    texts: Sequence[str]
    marks: Mapping[str, Float32Array] = field(default_factory=dict)  # by aspect name; NaN for none

    def __len__(self) -> int:
        return len(self.ratings)

    def take(self, rows: Int64Array) -> Self:
        """Return the given rows."""
        return type(self)(
            self.numbers[rows],
            self.revisions[rows],
            self.users[rows],
            self.items[rows],
            self.ratings[rows],
            [self.texts[row] for row in rows],
            {name: marks[rows] for name, marks in self.marks.items()},
        )


class Listing(NamedTuple):
    """What the catalogue says about an item."""

    title: str = ""
    categories: tuple[str, ...] = ()
