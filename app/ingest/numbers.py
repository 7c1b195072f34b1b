"""Ratings as people write them."""

import re
import unicodedata
from typing import NamedTuple

MISSING = frozenset({"-", "--", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "\\n"})
"""What spreadsheets and databases put where there is no number or date, in lower case."""

_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?"
_RATING = re.compile(
    rf"(?:rated )?({_NUMBER}) ?(?:stars? )?(?:(?:/|out of|of) ?({_NUMBER}))?"
    r"[ -]?(?:stars?|points?|[★⭐*%])?"
)
_STARS = re.compile("([★⭐]{1,10})☆{0,9}")


class Rating(NamedTuple):
    """A rating, and the top of its scale if that was written too, as in "4/5"."""

    value: float
    out_of: float | None = None


def read_rating(cell: str) -> Rating | None:
    """Read "4", "4,5", "4/5", "4 stars", "4.0 out of 5 stars", "80%" or "★★★★☆"."""
    cell = unicodedata.normalize("NFKC", cell).strip().lower().replace("\ufe0f", "")
    if stars := _STARS.fullmatch(cell):
        return Rating(float(len(stars[1])))
    if written := _RATING.fullmatch(cell):
        return Rating(*(float(part.replace(",", ".")) for part in written.groups() if part))
    return None
