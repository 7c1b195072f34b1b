"""Which column of a table holds which field."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from app.errors import InvalidError
from app.ingest.formats.table import distinct_names
from app.ingest.names import (
    ITEM_FIELDS,
    REVIEW_FIELDS,
    is_summary_name,
    is_usual_name,
    marked_aspect,
    squashed,
    words,
)
from app.ingest.numbers import MISSING, read_rating
from app.ingest.options import ImportOptions

Fields = Mapping[str, Sequence[re.Pattern[str]]]

_OF_A_REVIEW = re.compile("review(?:id|title|date)")


class Columns(NamedTuple):
    """Column names by field, and by aspect for aspect marks."""

    fields: dict[str, str]
    marks: dict[str, str]


def review_columns(cells: pl.DataFrame, options: ImportOptions) -> Columns:
    """Map a table of reviews: first as the user says, then by the usual names."""
    marks = {
        _aspect_name(pair, column): column
        for pair in options.mark_columns
        for column in [_column(cells, pair.split("=", 1)[-1])]
    }
    fixed = {"item_id": options.item_id, "user_id": options.user_id}
    told = {field: "" for field, value in fixed.items() if value is not None}
    told |= _told(cells, options.map, REVIEW_FIELDS, "--map")
    fields = _recognise(cells.drop(marks.values()), REVIEW_FIELDS, told, "--map")
    _require(cells, fields, "rating", "--map rating=COLUMN")
    if options.item_id is None:
        _require(cells, fields, "item_id", "--map item_id=COLUMN (or, for one item, --item-id ID)")
    if not marks and "aspect_ratings" not in told:
        for column in cells.drop(fields.values()):
            if (aspect := marked_aspect(column.name)) and _holds_ratings(column):
                marks[aspect] = column.name
    return Columns(fields, marks)


def item_columns(cells: pl.DataFrame, options: ImportOptions) -> Columns:
    """Map a catalogue."""
    told = _told(cells, options.item_map, ITEM_FIELDS, "--item-map")
    fields = _recognise(cells, ITEM_FIELDS, told, "--item-map")
    _require(cells, fields, "item_id", "--item-map item_id=COLUMN")
    return Columns(fields, {})


def is_catalogue(cells: pl.DataFrame, options: ImportOptions) -> bool:
    """Tell whether a table describes items, and has nothing that only a review would have."""

    def named(patterns: Sequence[re.Pattern[str]]) -> list[str]:
        return [
            name for name in cells.columns if any(p.fullmatch(squashed(name)) for p in patterns)
        ]

    told = (pair.partition("=") for pair in options.map)
    if any(words(field) == "rating" and _find(cells, column) for field, _, column in told):
        return False
    ratings = named(REVIEW_FIELDS["rating"])
    counts_reviews = "reviewcount" in map(squashed, cells.columns)  # as Yelp's, beside "stars"
    if not counts_reviews and not all(map(is_summary_name, ratings)):
        return False
    if named([*REVIEW_FIELDS["user_id"][:2], REVIEW_FIELDS["text"][0], _OF_A_REVIEW]):
        return False
    return bool(named([*ITEM_FIELDS["title"], *ITEM_FIELDS["categories"]]))


def is_unrelated(cells: pl.DataFrame, options: ImportOptions) -> bool:
    """Tell whether a table has too few known columns to hold either reviews or items."""
    told = {_find(cells, wanted) for wanted in options.named_columns}
    return sum(is_usual_name(name) or name in told for name in cells.columns) < 2


def _holds_ratings(column: pl.Series) -> bool:
    """Tell whether most of a column's first values read as ratings."""
    values = [cell for cell in column.drop_nulls().head(200) if cell.lower() not in MISSING]
    return 2 * sum(read_rating(value) is not None for value in values) > len(values)


def _told(cells: pl.DataFrame, pairs: Sequence[str], fields: Fields, flag: str) -> dict[str, str]:
    """Read FIELD=COLUMN pairs. With no column, the field is left out."""
    told = {}
    for pair in pairs:
        field, equals, column = pair.partition("=")
        field = words(field).replace(" ", "_")
        if not equals or field not in fields:
            raise InvalidError(
                f"{flag} takes FIELD=COLUMN, not {pair!r}; the fields are {', '.join(fields)}"
            )
        told[field] = column and _column(cells, column)
    return told


def _find(cells: pl.DataFrame, wanted: str) -> str | None:
    """Return the column that the user means: by its name, however spelt, or by its position."""
    if wanted in cells.columns:
        return wanted
    alike = [name for name in cells.columns if squashed(name) == squashed(wanted) != ""]
    by_position = {str(place): name for place, name in enumerate(cells.columns, 1)}
    return alike[0] if len(alike) == 1 else by_position.get(wanted.strip())


def _column(cells: pl.DataFrame, wanted: str) -> str:
    if column := _find(cells, wanted):
        return column
    raise InvalidError(f"there is no column {wanted!r} among {_listed(cells)}")


def _aspect_name(pair: str, column: str) -> str:
    aspect, equals, _ = pair.partition("=")
    return aspect if equals else marked_aspect(column) or words(column).removeprefix("review ")


def _recognise(
    cells: pl.DataFrame, fields: Fields, told: dict[str, str], flag: str
) -> dict[str, str]:
    free = [
        column.name
        for column in cells
        if column.name not in told.values() and column.null_count() < cells.height
    ]
    chosen = {}
    for field, patterns in fields.items():
        tiers = ([name for name in free if names.fullmatch(squashed(name))] for names in patterns)
        rivals = [told[field]] if field in told else next(filter(None, tiers), [""])
        if len(rivals) > 1 or (field == "rating" not in told and is_summary_name(rivals[0])):
            flags = " or ".join(f"{flag} {shlex.quote(f'{field}={name}')}" for name in rivals)
            doubt = "more than one column could be" if rivals[1:] else "only an average could be"
            raise InvalidError(f"{doubt} the {field}; settle it with {flags}")
        if rivals[0]:
            chosen[field] = rivals[0]
    return chosen


def _require(cells: pl.DataFrame, fields: Mapping[str, str], field: str, remedy: str) -> None:
    if field in fields:
        return
    if cells.width > 1 and cells.columns == distinct_names([None] * cells.width):
        raise InvalidError(f"it has no header; give the {field}'s position, from 1, with {remedy}")
    raise InvalidError(
        f"no column with values looks like the {field} among {_listed(cells)}; "
        f"name it with {remedy}"
    )


def _listed(cells: pl.DataFrame) -> str:
    return ", ".join(repr(name[:40]) for name in cells.columns[:30])
