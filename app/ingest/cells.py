"""Tidy a table's cells, and read a column of them."""

from collections.abc import Callable, Collection
from dataclasses import replace

import polars as pl

from app.ingest.formats.table import Table
from app.ingest.spreadsheets import ESCAPED, unescape_formulas

EXPORTED = "jmars_export"
"""A column that marks our own exports, which are read verbatim: "items", or "reviews 1:5"."""

_NO_VALUE = ["", "\\N", "#N/A"]  # as Postgres, MySQL and spreadsheets write it
_PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\0\ufeff\u200b"
_KEPT_AS_TEXT = r'^="([^"]*)"$'  # ="007" is how exports guard leading zeros from Excel

_TOTAL = r"(?:(?:grand |sub-?)?totals?|sum)"
_LABEL = r"(?i)^(?:{})(?: (?:reviews?|ratings?|score))?:?$"
_TOTAL_LABEL = _LABEL.format(_TOTAL)
_SUMMARY_LABEL = _LABEL.format(f"{_TOTAL}|average|mean|count")
_FIGURE = r"^[-+\d.,%/ ]+$"


def is_export(cells: pl.DataFrame) -> bool:
    """Tell whether `jmars export` wrote this table."""
    return EXPORTED in cells.columns


def tidy(table: Table) -> Table:
    """Trim cells, make blank ones null, and drop empty rows and repeats of the header."""
    cells = unescape_formulas(table.cells) if ESCAPED in table.cells.columns else table.cells
    if cells.is_empty():
        return replace(table, cells=cells)
    if is_export(cells):
        cells = cells.select(pl.all().replace("", None))
    else:
        cells = pl.DataFrame([_tidied(column) for column in cells])
    blank = pl.all_horizontal(pl.all().is_null())
    header = pl.all_horizontal(
        pl.nth(position).eq_missing(name) for position, name in enumerate(cells.columns)
    )
    kept = cells.select(~(blank | header)).to_series()
    return replace(table, cells=cells.filter(kept), lines=table.lines.filter(kept))


def _tidied(cells: pl.Series) -> pl.Series:
    if cells.str.starts_with("=").any():  # ask first, since replacing copies the column
        cells = cells.str.replace(_KEPT_AS_TEXT, "$1")
    if cells.str.contains("\r", literal=True).any():
        cells = cells.str.replace_all("\r\n?", "\n")
    return cells.str.strip_chars(_PADDING).replace(_NO_VALUE, None)


def totals_rows(cells: pl.DataFrame, prose: Collection[str]) -> pl.Series:
    """Mark rows of a label like "Total" and figures alone, that come last or leave a cell empty.

    In the `prose` columns "Average" is a whole review, so only a closing "Total" counts there.
    """
    last = pl.int_range(pl.len()) == pl.len() - 1
    labelled = pl.any_horizontal(
        pl.nth(position).str.contains(_TOTAL_LABEL) & last
        if name in prose
        else pl.nth(position).str.contains(_SUMMARY_LABEL)
        for position, name in enumerate(cells.columns)
    )
    suspects = cells.select(labelled).to_series().fill_null(False) & (not is_export(cells))
    if not suspects.any():
        return suspects
    bare = pl.all_horizontal(pl.all().str.contains(f"{_SUMMARY_LABEL}|{_FIGURE}").fill_null(True))
    apart = last | pl.any_horizontal(pl.all().is_null())
    return suspects & cells.select(bare & apart).to_series()


def read_cells(cells: pl.Series, read: Callable[[str], object], dtype: pl.DataType) -> pl.Series:
    """Read each distinct value once. What `read` cannot make sense of becomes null."""
    distinct = cells.drop_nulls().unique()
    values = pl.Series([read(cell) for cell in distinct], dtype=dtype)
    return cells.replace_strict(distinct, values, default=None, return_dtype=dtype)
