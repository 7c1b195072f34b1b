"""The users and items that wait to be folded in."""

from collections import OrderedDict
from collections.abc import Sequence

from app.store.folded import Subject

MANY = 40
"""More subjects than this at once (a bulk write, or a swap of model) give way to new reviews."""


class Backlog:
    """Holds each subject with the last position at which their state was still right."""

    def __init__(self, position: int) -> None:
        self.position = position  # how far the change log has been read
        self.failed: set[Subject] = set()  # struck off without a state, and not yet saved as such
        self._urgent: OrderedDict[Subject, int] = OrderedDict()
        self._bulk: OrderedDict[Subject, int] = OrderedDict()

    def __len__(self) -> int:
        return len(self._urgent) + len(self._bulk)

    def __contains__(self, subject: Subject) -> bool:
        return subject in self._urgent or subject in self._bulk

    @property
    def first(self) -> Subject:
        """Whose turn it is."""
        return next(iter(self._urgent or self._bulk))

    @property
    def done_through(self) -> int:
        """The position up to which no change is waiting."""
        return min(next(iter(each.values()), self.position) for each in (self._urgent, self._bulk))

    def add(self, touched: Sequence[Subject], position: int) -> None:
        """Take in those that the log has touched up to a new position."""
        queue = self._bulk if len(touched) > MANY else self._urgent
        for subject in touched:
            queue.setdefault(subject, self.position)
        self.position = position

    def discard(self, subject: Subject) -> None:
        """Note that a subject has had their turn."""
        self._urgent.pop(subject, None)
        self._bulk.pop(subject, None)
