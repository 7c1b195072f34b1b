"""Ratings as people write them."""

import re
import unicodedata
from typing import NamedTuple

MISSING = frozenset({"-", "--", "n/a", "na", "nan", "nat", "none", "null"})
"""What spreadsheets and databases put where there is no number or date, in lower case."""

LONGEST_RATING = 60

_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,3})?"
_RATING = re.compile(
    rf"(?:rated )?({_NUMBER}) ?(?:stars? )?(?:(?:/|out of|of) ?({_NUMBER}))?"
    r"[ -]?(?:stars?|points?|[★⭐*%])?"
)
_STARS = re.compile(r"([★⭐]{1,10})(\.5)?☆{0,9}")
_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_WORD = re.compile(rf"\b(?:{'|'.join(_WORDS)})\b")
_HALF = re.compile(" ?1⁄2")  # as NFKC spells ½


class Rating(NamedTuple):
    """A rating, and the top of its scale if that was written too, as in "4/5"."""

    value: float
    out_of: float | None = None


def read_rating(cell: str) -> Rating | None:
    """Read "4", "4,5", "4/5", "four stars", "4.0 out of 5 stars", "80%" or "★★★★☆"."""
    if len(cell) > LONGEST_RATING:
        return None
    cell = unicodedata.normalize("NFKC", cell).strip().lower().replace("\ufe0f", "")
    cell = _HALF.sub(".5", cell.replace("−", "-"))
    cell = _WORD.sub(lambda word: str(_WORDS.index(word[0])), cell)
    if stars := _STARS.fullmatch(cell):
        return Rating(len(stars[1]) + float(stars[2] or 0))
    if written := _RATING.fullmatch(cell):
        return Rating(*(float(part.replace(",", ".")) for part in written.groups() if part))
    return None
