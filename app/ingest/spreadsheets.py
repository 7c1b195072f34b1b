"""Write CSV in which no cell is a formula, and read it back."""

from pathlib import Path

import polars as pl

ESCAPED = "jmars_escaped"
"""A column that marks the files in which we put an apostrophe before a would-be formula."""

# An apostrophe is escaped too, so that removing one always gives the original.
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n'])"


def write_csv(cells: pl.LazyFrame, path: Path) -> None:
    """Write a table. The byte order mark tells Excel it is UTF-8."""
    cells = cells.with_columns(_escape(pl.col(pl.String)), pl.lit("yes").alias(ESCAPED))
    names = pl.Series(cells.collect_schema().names())
    escaped = pl.select(_escape(pl.lit(names))).to_series()
    cells = cells.rename(dict(zip(names, escaped, strict=True)))
    cells.sink_csv(path, include_bom=True, quote_style="non_numeric")


def unescape_formulas(cells: pl.DataFrame) -> pl.DataFrame:
    """Undo `write_csv`."""
    return cells.drop(ESCAPED).select(pl.all().str.strip_prefix("'"))


def _escape(text: pl.Expr) -> pl.Expr:
    return text.str.replace(_FORMULA, "'$1")
