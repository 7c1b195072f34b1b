"""Cursors: a set of numbers, tied to one list. Any process can read one, and none stores it.

A ranked list's cursor holds every item served so far, and the next page is the best of the rest.
So pages neither overlap nor skip, even if a review arrives or the model changes between them.
"""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from operator import sub
from typing import TypeVar

import numpy as np

from app.errors import InvalidError
from app.serving.catalogue import strike
from app.serving.limits import MAX_CURSOR_LENGTH
from app.serving.requests import Paging
from models_core.arrays import BoolArray, Int64Array

Row = TypeVar("Row")

_MOST_BYTES = 100_000  # once inflated: twice what all of 25,000 items take
# Characters. To set deflate up would take longer than all the rest of a first page's cursor.
_SHORT = 200
_DEFLATED = "~"


def write_cursor(list_name: str, numbers: Sequence[int]) -> str:
    """Return a cursor: the gaps between the sorted numbers, which are small and deflate well."""
    ordered = sorted(numbers)
    gaps = "%x." * len(ordered) % tuple(map(sub, ordered, [0, *ordered]))
    if len(gaps) > _SHORT:
        gaps = _DEFLATED + urlsafe_b64encode(zlib.compress(gaps.encode())).decode().rstrip("=")
    return gaps + _seal(list_name, gaps)


def read_cursor(list_name: str, cursor: str) -> Int64Array:
    """Return a cursor's numbers, in order."""
    too_deep = InvalidError("This list cannot be paged any deeper: narrow it with a filter.")
    if len(cursor) > MAX_CURSOR_LENGTH:
        raise too_deep
    gaps, seal = cursor[:-8], cursor[-8:]
    try:
        sound = seal == _seal(list_name, gaps)
        if gaps.startswith(_DEFLATED):
            inflater = zlib.decompressobj()
            gaps = inflater.decompress(urlsafe_b64decode(gaps[1:] + "=="), _MOST_BYTES).decode()
            if inflater.unconsumed_tail:
                raise too_deep
        numbers = np.array([int(gap, 16) for gap in gaps.split(".")[:-1]], np.int64).cumsum()
        sound &= numbers.min() >= 0
    except (ValueError, OverflowError, zlib.error):
        sound = False
    if not sound:
        raise InvalidError(
            "The cursor does not come from this list, or the list has been replaced."
        )
    return numbers


def last_number(list_name: str, cursor: str | None) -> int | None:
    """Return where the page before ended, in a list that is ordered by a number."""
    return None if cursor is None else int(read_cursor(list_name, cursor)[-1])


def cut_page(
    list_name: str, rows: list[Row], limit: int, number: Callable[[Row], int]
) -> tuple[list[Row], str | None]:
    """Split one row more than a page of such a list into the page and the next one's cursor."""
    more = len(rows) > limit
    return rows[:limit], write_cursor(list_name, [number(rows[limit - 1])]) if more else None


def ranked_page(
    list_name: str,
    ranking: Callable[[BoolArray, int], list[Row]],
    allowed: BoolArray,
    paging: Paging,
    number: Callable[[Row], int],
) -> tuple[list[Row], str | None]:
    """Return the best of the allowed items that no earlier page held, and the next cursor."""
    served: list[int] = []
    if paging.cursor is not None:
        strike(allowed, earlier := read_cursor(list_name, paging.cursor))
        served = earlier.tolist()
    found = ranking(allowed, paging.limit + 1)
    if len(found) <= paging.limit:
        return found, None
    page = found[: paging.limit]
    return page, write_cursor(list_name, [*served, *map(number, page)])


def _seal(list_name: str, gaps: str) -> str:
    """Catch mistakes. A forged cursor can only leave things out of its own forger's answer."""
    return f"{zlib.crc32((list_name + gaps).encode()):08x}"
