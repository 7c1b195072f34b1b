"""Cursors: a set of numbers, tied to one list. Any process can read one, and none stores it.

A ranked list's cursor holds every item served so far, and the next page is the best of the rest.
So pages neither overlap nor skip, even if a review arrives or the model changes between them.
"""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from app.errors import InvalidError
from app.serving.catalogue import strike
from app.serving.limits import MAX_CURSOR_LENGTH
from app.serving.requests import Paging
from models_core.arrays import BoolArray, Int64Array

Row = TypeVar("Row")

_MOST_NUMBERS = 250_000
_WINDOW = -9  # a raw stream with the smallest window, which is the quickest to set up
_WIDTH = 8


def write_cursor(list_name: str, numbers: Sequence[int]) -> str:
    """Return a cursor. Gaps between sorted numbers are small, so by byte they deflate well."""
    ordered = np.array([0, *sorted(numbers)], "<i8")
    planes = (ordered[1:] - ordered[:-1]).view(np.uint8).reshape(-1, _WIDTH).T.tobytes()
    deflater = zlib.compressobj(wbits=_WINDOW, memLevel=3)
    packed = deflater.compress(planes) + deflater.flush()
    return urlsafe_b64encode(_seal(list_name, packed) + packed).rstrip(b"=").decode()


def read_cursor(list_name: str, cursor: str) -> Int64Array:
    """Return a cursor's numbers, in order."""
    too_deep = InvalidError("This list cannot be paged any deeper: narrow it with a filter.")
    if len(cursor) > MAX_CURSOR_LENGTH:
        raise too_deep
    try:
        data = urlsafe_b64decode(cursor + "==")
        inflater = zlib.decompressobj(_WINDOW)
        planes = np.frombuffer(inflater.decompress(data[4:], _WIDTH * _MOST_NUMBERS), np.uint8)
        numbers: Int64Array = planes.reshape(_WIDTH, -1).T.copy().view("<i8").cumsum()
        sound = data[:4] == _seal(list_name, data[4:]) and numbers.min() >= 0
    except (ValueError, zlib.error):
        sound = False
    if not sound:
        raise InvalidError(
            "The cursor does not come from this list, or the list has been replaced."
        )
    if not inflater.eof:
        raise too_deep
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


def _seal(list_name: str, packed: bytes) -> bytes:
    """Catch mistakes. A forged cursor can only leave things out of its own forger's answer."""
    return zlib.crc32(list_name.encode() + packed).to_bytes(4)
