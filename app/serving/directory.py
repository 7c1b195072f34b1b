"""Users' ids in memory. Models know only the numbers."""

from collections.abc import Iterable

from models_core.reviews import UNKNOWN


class Directory:
    """Changed in place by one thread, as a million ids are too many to copy for each newcomer."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._ids: list[str | None] = []

    @property
    def first_new(self) -> int:
        """The lowest number that a user who is not yet here can have."""
        return len(self._ids)

    def number(self, user_id: str) -> int:
        """Return a user's number, or UNKNOWN."""
        return self._numbers.get(user_id, UNKNOWN)

    def add(self, users: Iterable[tuple[int, str]]) -> None:
        """Take in new users, in the order of their numbers."""
        for number, user_id in users:
            self._ids += [None] * (number - len(self._ids))
            self._ids.append(user_id)
            self._numbers[user_id] = number

    def remove(self, number: int) -> None:
        """Forget an erased user."""
        if number < len(self._ids) and (user_id := self._ids[number]) is not None:
            self._ids[number] = None
            del self._numbers[user_id]
