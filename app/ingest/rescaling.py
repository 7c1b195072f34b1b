"""Settle the scale of an import: state it, recognise it, or convert to the store's."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from app.errors import InvalidError
from app.ingest.cells import EXPORTED, is_export
from app.ingest.checks import outside
from app.ingest.options import ImportOptions, parse_scale, scale_flag
from app.ingest.review_rows import ReviewRows
from app.ingest.scales import Ratings, in_lower_half, other_scale, scale_out_of, usual_scale
from models_core.reviews import Scale


def settle_scale(
    tables: Sequence[ReviewRows], options: ImportOptions, stored: Scale | None
) -> tuple[Scale | None, list[ReviewRows]]:
    """Return the store's scale after the import, and the tables with their ratings on it."""
    stated = options.stated_scale
    if stated:
        tables = [_within(rows, stated) for rows in tables]
    scale = stored or stated or _first_scale(tables)
    if scale is None:
        return None, list(tables)
    if stated and options.convert:
        return scale, [_converted(rows, stated, scale) for rows in tables]
    if stated and options.widen:
        return Scale(min(stated.low, scale.low), max(stated.high, scale.high)), list(tables)
    for rows in tables:
        own = stated or _exported_scale(rows) or other_scale(_ratings(rows), rows.out_of, scale)
        if own and not (scale.low <= own.low and own.high == scale.high):
            raise _mismatch(rows, own, scale, is_stored=bool(stored))
        if not own and in_lower_half(_ratings(rows), scale):
            rows.source.notes.append(f"its few, low ratings are taken to be on {scale_flag(scale)}")
    return scale, list(tables)


def _within(rows: ReviewRows, own: Scale) -> ReviewRows:
    """Reject strays by the file's own scale, before converting or widening hides them."""
    inside = rows.frame["rating"].is_between(own.low, own.high)
    for row, rating in rows.frame.filter(~inside)["row", "rating"].iter_rows():
        rows.source.rejected[row] = f"the rating {rating:g} {outside(own)}"
    return rows._replace(frame=rows.frame.filter(inside))


def _ratings(rows: ReviewRows) -> Ratings:
    return rows.frame["rating"].to_numpy()


def _exported_scale(rows: ReviewRows) -> Scale | None:
    cells = rows.source.table.cells
    mark = cells[EXPORTED].first(ignore_nulls=True) if is_export(cells) else None
    return parse_scale(str(mark).removeprefix("reviews ")) if mark else None


def _first_scale(tables: Sequence[ReviewRows]) -> Scale | None:
    ratings = np.concatenate([np.empty(0), *map(_ratings, tables)])
    if not len(ratings):
        return None
    first = tables[0]
    written = scale_out_of(first.out_of, ratings) if first.out_of else None
    if scale := _exported_scale(first) or written or usual_scale(ratings):
        return scale
    raise InvalidError(
        f"Ratings from {ratings.min():g} to {ratings.max():g} are on no usual scale; "
        "check the rating column, or state the scale with --scale MIN:MAX."
    )


def _converted(rows: ReviewRows, own: Scale, stored: Scale) -> ReviewRows:
    share = (pl.col("rating") - own.low) / (own.high - own.low)
    rating = (stored.low + share * (stored.high - stored.low)).round(9)
    rows.source.notes.append(
        f"ratings are converted from {scale_flag(own)} to {scale_flag(stored)}"
    )
    return rows._replace(frame=rows.frame.with_columns(rating=rating))


def _mismatch(rows: ReviewRows, own: Scale, scale: Scale, *, is_stored: bool) -> InvalidError:
    other, when = ("the store", "") if is_stored else ("the rest", " after the rest,")
    flag = f"--scale {scale_flag(own)}"
    return InvalidError(
        f"{rows.source.table.name} seems to be rated on {scale_flag(own)}, "
        f"but {other} on {scale_flag(scale)}; import it{when} "
        f"with {flag} --convert to convert its ratings, or with {flag} --widen to keep them."
    )
