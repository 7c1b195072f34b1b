"""Research layouts that label each field: SNAP's `key: value` and LARA's `<Tag>value`."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from app.ingest.formats.records import Record, tabulate
from app.ingest.formats.table import Table
from app.ingest.formats.text import lines_of

_SNAP_KEY = r"(?i:product|review|user|beer|wine)/\w+"  # not any word, or "and/or: " would be one
SNAP_FIELD = re.compile(rf"\s*({_SNAP_KEY}):(?= |\s*$)")
LARA_FILE = re.compile(r"\s*<(?:Hotel Name|Overall Rating|Review ID|Author|Avg\. Price|URL)>")
_SNAP_BREAK = re.compile(rf"\t(?={_SNAP_KEY}:)")
_LARA_FIELD = re.compile(r"<([A-Z][^<>]{0,60})>")
_LARA_REVIEW = {"Review ID", "Author", "Author Location", "Title", "Content", "Date"}
_LARA_VOTES = {"No. Reader", "No. Helpful"}  # every other tag of a review is a rating
_LARA_2010_RATINGS = [
    "Overall",
    "Value",
    "Rooms",
    "Location",
    "Cleanliness",
    "Check in / front desk",
    "Service",
    "Business service",
]


def read_snap(name: str, text: str) -> Table:
    """Read a field on each line, or a review on each line with tabs between its fields."""
    return Table(name, *tabulate(_snap_records(text)), "line")


def read_lara(name: str, text: str) -> Table:
    """Read one hotel's file, whose name holds the hotel's id."""
    hotel_id = PurePath(name).name.split(".")[0].split("_parsed")[0].removeprefix("hotel_")
    return Table(name, *tabulate(_lara_records(text, hotel_id)), "line")


def _snap_records(text: str) -> Iterator[tuple[int, Record]]:
    start, key, record = 0, "", dict[str, list[str]]()
    for number, line in enumerate(lines_of(text), 1):
        for part in _SNAP_BREAK.split(line):
            if field := SNAP_FIELD.match(part):
                key, part = field[1], part[field.end() :]
                if key in record:
                    yield start, _joined(record)
                    record = {}
                start = start if record else number
            if key:  # a line with no label continues the field above
                record.setdefault(key, []).append(part)
    yield start, _joined(record)


def _joined(record: dict[str, list[str]]) -> Record:
    return {key: "".join(parts) for key, parts in record.items()}


def _lara_records(text: str, hotel_id: str) -> Iterator[tuple[int, Record]]:
    hotel = {"Hotel ID": hotel_id}
    start, tag, review = 0, "", dict[str, list[str]]()
    for number, line in enumerate(lines_of(text), 1):
        if field := _LARA_FIELD.match(line):
            tag, line = field[1], line[field.end() :]
            if tag in review and tag in _LARA_REVIEW:
                yield start, _lara_review(_joined(review)) | hotel
                review = {}
            start = start if review else number
            if review or tag in _LARA_REVIEW:
                review[tag] = [line]
            elif tag == "Hotel Name":
                hotel[tag] = line
        elif tag == "Content":
            review[tag].append(line)
    if review:
        yield start, _lara_review(_joined(review)) | hotel


def _lara_review(fields: Record) -> dict[str, str]:
    fields = dict(fields)
    fields |= zip(_LARA_2010_RATINGS, fields.pop("Rating", "").split(), strict=False)
    return {
        tag if tag in _LARA_REVIEW | _LARA_VOTES else f"Ratings.{tag}": value
        for tag, value in fields.items()
    }
