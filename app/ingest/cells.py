"""Tidy a table's cells, and read a column of them."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from app.ingest.formats.table import Table
from app.ingest.spreadsheets import ESCAPED, unescape_formulas

EXPORTED = "jmars_export"
"""A column that marks our own exports, which are read verbatim. For reviews it holds the scale."""

_TOTAL = r"(?i)^(?:(?:grand |sub-?)?totals?|sum|average):?$"
_FIGURE = r"^[-+\d.,% ]+$"


def tidy(table: Table) -> Table:
    """Trim cells, make blank ones null, and drop empty rows and repeats of the header."""
    cells = table.cells
    if ESCAPED in cells.columns:
        cells = unescape_formulas(cells)
    if EXPORTED not in cells.columns:
        # Old exports pad their cells with NUL.
        cells = cells.select(
            pl.all().str.strip_chars("\0").str.strip_chars().str.replace_all("\r\n?", "\n")
        )
    cells = cells.select(pl.all().replace("", None))
    if cells.is_empty():
        return replace(table, cells=cells)
    blank = pl.all_horizontal(pl.all().is_null())
    header = pl.all_horizontal(
        pl.nth(position).eq_missing(name) for position, name in enumerate(cells.columns)
    )
    kept = cells.select(~(blank | header) if table.unit != "record" else ~blank).to_series()
    return replace(table, cells=cells.filter(kept), lines=table.lines.filter(kept))


def totals_rows(cells: pl.DataFrame, text: str | None) -> pl.Series:
    """Mark rows that hold "Total" and figures alone, and that come last or leave a cell empty.

    The label does not count in the `text` column, where "Average" is a whole review.
    """
    labelled = pl.any_horizontal(pl.exclude(text or []).str.contains(_TOTAL))
    suspects = cells.select(labelled).to_series().fill_null(False) & (EXPORTED not in cells.columns)
    if not suspects.any():
        return suspects
    bare = pl.all_horizontal(pl.all().str.contains(f"{_TOTAL}|{_FIGURE}").fill_null(True))
    last = pl.int_range(pl.len()) == pl.len() - 1
    apart = last | pl.any_horizontal(pl.all().is_null())
    return suspects & cells.select(bare & apart).to_series()


def read_cells(cells: pl.Series, read: Callable[[str], object], dtype: pl.DataType) -> pl.Series:
    """Read each distinct value once. What `read` cannot make sense of becomes null."""
    distinct = cells.drop_nulls().unique()
    values = pl.Series([read(cell) for cell in distinct], dtype=dtype)
    return cells.replace_strict(distinct, values, default=None, return_dtype=dtype)
