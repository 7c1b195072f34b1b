"""A table on its way into the store, and the account that is kept of its rows."""

from dataclasses import dataclass, field

import polars as pl

from app.ingest.formats.table import Table
from app.ingest.mapping import Columns


@dataclass
class Source:
    """A table whose columns are known."""

    table: Table
    columns: Columns
    notes: list[str] = field(default_factory=list)
    rejected: dict[int, str] = field(default_factory=dict)  # causes, by row of the table

    @property
    def rejected_count(self) -> int:
        """The rows rejected so far, with those that could not be split into cells."""
        return len(self.rejected) + len(self.table.damage)

    def column(self, name: str) -> pl.Series:
        """Return a field's cells, all null if the table lacks it."""
        cells = self.table.cells
        if name in self.columns.fields:
            return cells[self.columns.fields[name]]
        return pl.repeat(None, cells.height, dtype=pl.String, eager=True)

    def reject(self, rows: pl.Series, cause: str, values: pl.Series | None = None) -> None:
        """Reject the marked rows. `{}` in the cause shows a row's value. The first cause holds."""
        for row in rows.fill_null(False).arg_true():
            shown = cause if values is None else cause.replace("{}", repr(values[row][:40]))
            self.rejected.setdefault(row, shown)

    def accepted(self, fields: dict[str, pl.Series]) -> pl.DataFrame:
        """Return the rows that are not rejected, each with its `row` in the table."""
        rejected = pl.Series(list(self.rejected), dtype=pl.UInt32).implode()
        return pl.DataFrame(fields).with_row_index("row").filter(~pl.col("row").is_in(rejected))
