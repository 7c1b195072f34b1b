"""Ratings that an unquoted decimal comma has split, as in `mug,4,5,` under `item,rating,text`.

If the last cell is empty, the cell too many looks like a trailing separator. What gives such a row
away is that it is longer than the file's other rows.
"""

import re
from collections.abc import Collection, Sequence

from app.ingest.names import names_field, squashed
from app.ingest.numbers import read_rating

_DECIMAL = re.compile(r"[-+]?\d{1,3},\d{1,2}(?!\d)")
_HALF_STARS = (",0", ",5")
_NEVER_A_DIGIT = ("text", "title", "created_at")


class DecimalCommas:
    """Knows a table's columns of ratings, and from its first rows how long a row should be."""

    def __init__(self, names: list[str], rated: Collection[str], head: Sequence[list[str]]) -> None:
        told = set(map(squashed, rated)) - {""}
        self._names = [*names, ""]
        self._places = [
            place
            for place, name in enumerate(names)
            if names_field(name, "rating") or told & {squashed(name), str(place + 1)}
        ]
        named = max((place for place, name in enumerate(names, 1) if name.strip()), default=0)
        self._length = max(named, min(map(len, filter(self._is_whole, head)), default=0))

    def fault(self, row: list[str], lines: list[str]) -> str | None:
        """Return why a row cannot be trusted, if one of its ratings may have been split."""
        if len(row) > self._length:
            for rating in self._splits(row).values():
                if any(rating in line for line in lines):  # so neither half is quoted
                    return (
                        f"{rating!r} may be a rating with a decimal comma; write it with a point "
                        "or in quotes, or if it is two cells, remove the comma that ends the row"
                    )
        return None

    def _splits(self, row: list[str]) -> dict[int, str]:
        if row[-1].strip():
            return {}
        pairs = {place: ",".join(row[place : place + 2]) for place in self._places}
        return {
            place: pair
            for place, pair in pairs.items()
            if _DECIMAL.match(pair) and read_rating(pair)
        }

    def _is_whole(self, row: list[str]) -> bool:
        """Tell whether a review shows the usual length. A count may follow every rating."""
        rated = any(read_rating(row[place]) for place in self._places if place < len(row))
        return rated and not any(
            pair.endswith(_HALF_STARS)
            or any(names_field(self._names[place + 1], field) for field in _NEVER_A_DIGIT)
            for place, pair in self._splits(row).items()
        )
