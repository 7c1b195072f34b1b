"""Dates and times as people write them. One that names no zone is taken as UTC."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

from dateutil import parser

LONGEST_DATE = 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "est": -5, "edt": -4}
_ZONE_HOURS |= {"cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_NUMBER = re.compile(r"\d+(\.\d+)?(e\+?\d+)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([/. -]) ?(\d\d?)[/., -] ?(\d{4}|\d\d)(?![\d:])")
_ASIDE = re.compile(r"\([^()]*\)")  # JavaScript names the zone in brackets, after its offset
_YEAR_MONTH_DAY_SIGNS = str.maketrans("年月日", "-- ")
_CLOCK = re.compile(
    r"(?:t|at )?(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    rf"\s?(?:(?P<half>[ap])\.?m\.?)?\s?(?P<zone>{'|'.join(_ZONE_HOURS)})?"
    r"\s?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)

DateOrder = Literal["day-first", "month-first"]


def possible_orders(cells: Iterable[str]) -> tuple[set[DateOrder], str | None]:
    """Return the orders that a column shows it is in, and a date that they would read apart."""
    shown, dotted, doubtful = set[DateOrder](), False, None
    for cell in cells:
        if date := _DAY_AND_MONTH.search(cell, 0, LONGEST_DATE):
            first, second = int(date[1]), int(date[3])
            if first <= 12 < second <= 31:
                shown.add("month-first")
            elif second <= 12 < first <= 31:
                shown.add("day-first")
            elif first != second and max(first, second) <= 12:
                dotted, doubtful = dotted or date[2] == ".", doubtful or cell
    if dotted and not shown:  # the custom wherever dates are written with dots
        shown.add("day-first")
    return shown, doubtful


def read_date(cell: str, order: DateOrder) -> datetime | None:
    """Return the moment in UTC, or None if the cell is no date."""
    if len(cell) > LONGEST_DATE:
        return None
    try:
        if _NUMBER.fullmatch(cell.lower()):
            return _from_number(float(cell))
        try:
            return as_utc(datetime.fromisoformat(cell))
        except ValueError:
            return _from_words(_plain(cell), order)
    except (ValueError, OverflowError):
        return None


def as_utc(moment: datetime) -> datetime:
    """Return the same moment in UTC."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _from_number(number: float) -> datetime | None:
    """Tell the spellings apart by size: their ranges do not meet for any date since 1974."""
    if 1900 <= number <= 2100:
        return datetime(int(number), 1, 1, tzinfo=UTC)
    if 1e4 <= number < 1e5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for digits, spelling in ((8, "%Y%m%d"), (14, "%Y%m%d%H%M%S")):
        if 1.9 <= number / 10 ** (digits - 1) < 2.1:
            return as_utc(datetime.strptime(f"{number:.0f}", spelling))
    for ticks_per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / ticks_per_second < 1e10:
            return _EPOCH + timedelta(seconds=number / ticks_per_second)
    return None


def _plain(cell: str) -> str:
    plain = normalize("NFKC", cell).lower().translate(_YEAR_MONTH_DAY_SIGNS)
    return _ASIDE.sub("", plain).strip()


def _from_words(cell: str, order: DateOrder) -> datetime:
    """Read the day apart from the time: days repeat, and dateutil is slow."""
    clock = _CLOCK.search(cell)
    if not clock:
        return _read_day(cell, order)
    day = _read_day(f"{cell[: clock.start()]} {cell[clock.end() :]}".strip(" ,"), order)
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    ahead = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    zone = timedelta(hours=_ZONE_HOURS[clock["zone"] or "utc"])
    local = day.replace(hour=hour, minute=int(clock["minute"]))
    local += timedelta(seconds=float(clock["second"] or 0))
    return local - zone - (-ahead if clock["sign"] == "-" else ahead)


@lru_cache(maxsize=1 << 14)
def _read_day(text: str, order: DateOrder) -> datetime:
    if date := _DAY_AND_MONTH.search(text):  # dateutil would swap an impossible month silently
        day, month = (date[1], date[3]) if order == "day-first" else (date[3], date[1])
        year = "%Y" if len(date[4]) == 4 else "%y"
        return as_utc(datetime.strptime(f"{day} {month} {date[4]}", f"%d %m {year}"))
    moment = parser.parse(text.rpartition(" on ")[2], default=datetime.min, ignoretz=True)
    if moment.year == datetime.min.year:
        raise ValueError("no year")
    return as_utc(moment)
