"""Read the cells of a table of reviews into typed columns."""

import json
from collections import Counter
from datetime import UTC
from typing import NamedTuple

import polars as pl

from app.errors import InvalidError
from app.ingest.cells import is_export, read_cells
from app.ingest.dates import DateOrder, possible_orders, read_date
from app.ingest.formats.json_ import json_object
from app.ingest.numbers import MISSING, read_rating
from app.ingest.options import ImportOptions
from app.ingest.records import Review
from app.ingest.sources import Source

PLACEHOLDER_AUTHORS = (
    r"^(?:an? )?(?:anonymous(?: user| customer| reviewer)?|anon\.?|guest|unknown|customer|user"
    r"|(?:google|facebook|yelp|amazon|kindle|etsy|verified) (?:user|customer|buyer|purchaser)"
    r"|tripadvisor (?:member|reviewer)|\[?deleted\]?(?: user)?|n/a|nan|none|null|-+)$"
)
# Beside these columns, of LARA and of Goodreads, a rating of 0 or -1 stands for none.
ZERO_IS_UNRATED = {"Ratings.Overall", "Exclusive Shelf"}
MOMENT = pl.Datetime("us", "UTC")


class ReviewRows(NamedTuple):
    """A table's readable reviews."""

    source: Source
    frame: pl.DataFrame  # `row`, then the fields of `Review`, with aspect marks as JSON
    out_of: float | None  # if ratings are written like "4/5"


def read_reviews(source: Source, options: ImportOptions) -> ReviewRows:
    """Read every field, and reject the rows in which one cannot be read."""
    source.reject_totals()
    item_ids = source.ids("item_id")
    if options.item_id is not None:
        item_ids = item_ids.fill_null(options.item_id)
    ratings, out_of = _ratings(source)
    source.reject(item_ids.is_null(), "no item_id")
    _note_lookalikes(source, item_ids)
    review_ids = source.ids("review_id")
    fields = {
        "item_id": item_ids,
        "rating": ratings,
        "user_id": _authors(source, options),
        "text": _words(source, "text"),
        "title": _words(source, "title"),
        "created_at": _dates(source, options.date_order),
        "review_id": review_ids if is_export(source.table.cells) else _present(review_ids),
        "aspect_ratings": _marks(source, signed=bool((ratings < 0).any())),
    }
    return ReviewRows(source, source.accepted(fields), out_of)


def as_reviews(frame: pl.DataFrame) -> list[Review]:
    """Return a review for each row of a `ReviewRows` frame."""
    fields = {name: frame[name].to_list() for name in Review._fields if name != "created_at"}
    # NumPy makes datetimes many times as fast as polars does when it must attach a zone.
    moments = frame["created_at"].dt.replace_time_zone(None).to_numpy().tolist()
    fields["created_at"] = [moment and moment.replace(tzinfo=UTC) for moment in moments]
    fields["aspect_ratings"] = [cell and json.loads(cell) for cell in fields["aspect_ratings"]]
    return list(map(Review._make, zip(*(fields[name] for name in Review._fields), strict=True)))


def _note_lookalikes(source: Source, item_ids: pl.Series) -> None:
    """Ids are opaque, but in a typed sheet "Mug" and "mug." are more likely a slip."""
    distinct = item_ids.drop_nulls().unique(maintain_order=True)
    plain = distinct.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+|\.$", "")
    if (repeated := plain.is_duplicated()).any():
        first, second, *_ = distinct.filter(plain == plain.filter(repeated)[0])
        source.notes.append(
            f"ids that only look alike, as {first[:40]!r} and {second[:40]!r}, are different items"
        )


def _words(source: Source, field: str) -> pl.Series:
    """An empty cell clears what is stored. Without the column all are null, which keeps it."""
    cells = source.column(field)
    return cells.fill_null("") if field in source.columns.fields else cells


def _present(cells: pl.Series, *absent: str) -> pl.Series:
    return cells.set(cells.str.to_lowercase().is_in([*MISSING, *absent]).fill_null(False), None)


def _ratings(source: Source) -> tuple[pl.Series, float | None]:
    unrated = () if ZERO_IS_UNRATED.isdisjoint(source.table.cells.columns) else ("0", "0.0", "-1")
    cells = _present(source.column("rating"), *unrated)
    values = read_cells(cells, lambda cell: (r := read_rating(cell)) and r.value, pl.Float64())
    tops = read_cells(cells, lambda cell: (r := read_rating(cell)) and r.out_of, pl.Float64())
    source.reject(cells.is_null(), "no rating")
    source.reject(values.is_null(), "the rating {} is not a number", cells.fill_null(""))
    if tops.null_count() == len(tops):
        return values, None
    [(out_of, _)] = Counter(tops.drop_nulls()).most_common(1)
    source.reject(tops != out_of, f"the rating {{}} is not out of {out_of:g}, as most are", cells)
    return values, out_of


def _authors(source: Source, options: ImportOptions) -> pl.Series:
    authors = source.ids("user_id")
    if options.user_id is not None:
        return authors.fill_null(options.user_id)
    names = authors.str.to_lowercase()
    nobody = names.is_in([name.strip().lower() for name in options.anonymous])
    if not is_export(source.table.cells):
        nobody |= names.str.contains(PLACEHOLDER_AUTHORS)
    if nobody.any():
        source.notes.append(f"{nobody.sum():,} with a placeholder for an author are anonymous")
    return authors.set(nobody.fill_null(False), None)


def _dates(source: Source, order: DateOrder | None) -> pl.Series:
    cells = _present(source.column("created_at"), "0", "-1", "0000-00-00", "0000-00-00 00:00:00")
    order = order or _date_order(cells)
    dates = read_cells(cells, lambda cell: read_date(cell, order), MOMENT)
    if dates.null_count() == len(dates) > cells.null_count():
        source.notes.append(f"no value of {cells.name!r} reads as a date, so it is not stored")
        del source.columns.fields["created_at"]
    else:
        source.reject(dates.is_null() & cells.is_not_null(), "the date {} cannot be read", cells)
    return dates


def _date_order(cells: pl.Series) -> DateOrder:
    shown, doubtful = possible_orders(cells.drop_nulls().unique(maintain_order=True))
    if len(shown) > 1 or (doubtful and not shown):
        doubt = "both day and month come first" if shown else f"{doubtful!r} can be read two ways"
        raise InvalidError(
            f"in {cells.name!r}, {doubt}; add --date-order day-first or --date-order month-first"
        )
    return shown.pop() if shown else "day-first"


def _marks(source: Source, *, signed: bool) -> pl.Series:
    """Gather a row's marks into one JSON object. Unless ratings are signed, -1 is no mark."""
    cells = source.column("aspect_ratings")
    if source.columns.marks:
        by_aspect = source.table.cells.select(
            pl.col(column).alias(aspect) for aspect, column in source.columns.marks.items()
        )
        cells = by_aspect.to_struct().struct.json_encode()
    absent = MISSING if signed or not source.columns.marks else MISSING | {"-1", "-1.0"}

    def read(cell: str) -> str | None:
        if (given := json_object(cell)) is None:
            return None
        marks = {
            aspect: mark if isinstance(mark, float) else (r := read_rating(str(mark))) and r.value
            for aspect, mark in given.items()
            if str(mark).lower() not in absent
        }
        return None if None in marks.values() else json.dumps(marks, sort_keys=True)

    marks = read_cells(cells, read, pl.String())
    source.reject(marks.is_null() & cells.is_not_null(), "an aspect mark is not a number")
    return marks.replace("{}", None)
