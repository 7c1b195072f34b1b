"""The items in memory: their ids, and what lists filter by."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.dtypes import StringDType

from app.errors import NotFoundError
from app.store.following import Entry
from models_core.arrays import BoolArray, Int64Array
from models_core.reviews import UNKNOWN

_NOTHING: Int64Array = np.empty(0, np.int64)


@dataclass(frozen=True)
class Catalogue:
    """The items at one moment. It never changes, so a request sees each of them in one state."""

    entries: dict[int, Entry] = field(default_factory=dict)  # by number
    numbers: dict[str, int] = field(default_factory=dict)  # by id
    visible: BoolArray = field(default_factory=lambda: np.zeros(0, np.bool_))  # by number
    members: dict[str, Int64Array] = field(default_factory=dict)  # by category

    @cached_property
    def folded_titles(self) -> np.ndarray:
        """By number, each item's title or else its id, without case."""
        titles = [""] * len(self.visible)
        for number, entry in self.entries.items():
            titles[number] = (entry.title or entry.item_id).casefold()
        return np.array(titles, StringDType())

    def number(self, item_id: str) -> int:
        """Return a visible item's number, or UNKNOWN."""
        number = self.numbers.get(item_id)
        return UNKNOWN if number is None or self.entries[number].hidden else number

    def require(self, item_id: str) -> int:
        """Return the number of an item that an answer is to be about."""
        if (number := self.number(item_id)) == UNKNOWN:
            raise NotFoundError("There is no item with this id, or it is hidden.")
        return number

    def numbers_of(self, item_ids: Iterable[str]) -> list[int]:
        """Return the numbers of those of the items that exist."""
        return [self.numbers[item_id] for item_id in item_ids if item_id in self.numbers]

    def select(
        self,
        categories: Sequence[str] = (),
        exclude: Sequence[str] = (),
        candidates: Sequence[str] | None = None,
        *,
        include_hidden: bool = False,
    ) -> BoolArray:
        """Mark the items that are in any of the categories and pass the other filters."""
        allowed = self._mark(list(self.entries)) if include_hidden else self.visible.copy()
        if categories:
            allowed &= self._mark(*(self.members.get(name, _NOTHING) for name in set(categories)))
        if candidates is not None:
            allowed &= self._mark(self.numbers_of(candidates))
        if exclude:
            allowed[self.numbers_of(exclude)] = False
        return allowed

    def updated(self, changed: Mapping[int, Entry | None]) -> Self:
        """Return a catalogue with these entries written or, where None, deleted."""
        if not changed:
            return self
        entries, numbers, members = self.entries.copy(), self.numbers.copy(), self.members.copy()
        visible = np.pad(self.visible, (0, max(0, max(changed) + 1 - len(self.visible))))
        leaving: defaultdict[str, list[int]] = defaultdict(list)
        joining: defaultdict[str, list[int]] = defaultdict(list)
        for number in changed.keys() & entries.keys():
            old = entries.pop(number)
            del numbers[old.item_id]
            for name in old.categories or ():
                leaving[name].append(number)
        for number, entry in changed.items():
            visible[number] = entry is not None and not entry.hidden
            if entry is not None:
                entries[number], numbers[entry.item_id] = entry, number
                for name in entry.categories or ():
                    joining[name].append(number)
        for name in leaving.keys() | joining.keys():
            staying = np.setdiff1d(members.pop(name, _NOTHING), leaving[name], assume_unique=True)
            if len(staying) or joining[name]:
                members[name] = np.append(staying, np.array(joining[name], np.int64))
        return type(self)(entries, numbers, visible, members)

    def _mark(self, *groups: Int64Array | list[int]) -> BoolArray:
        marked = np.zeros_like(self.visible)
        for group in groups:
            marked[group] = True
        return marked


def strike(allowed: BoolArray, items: np.ndarray) -> None:
    """Disallow items, of which some may be newer than the catalogue."""
    allowed.put(items[items < len(allowed)], False)
