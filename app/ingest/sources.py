"""A table on its way into the store, and the account that is kept of its rows."""

from dataclasses import dataclass, field

import polars as pl

from app.ingest.cells import is_export, totals_rows
from app.ingest.formats.table import Table
from app.ingest.mapping import Columns

_ROUNDED = r"^\d[.,]\d{1,5}E\+\d\d$"  # 9780306406157 is saved as 9.78031E+12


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

    def ids(self, name: str) -> pl.Series:
        """Return a field's ids, and reject those that a spreadsheet has rounded into each other."""
        ids = self.column(name)
        if not is_export(self.table.cells):
            cause = f"a spreadsheet has rounded the {name} to {{}}; export the column as text"
            self.reject(ids.str.contains(_ROUNDED), cause, ids)
        return ids

    def reject_totals(self) -> None:
        """Reject the rows that sum up the others."""
        fields = self.columns.fields
        prose = {fields[name] for name in ("text", "title", "item_title") if name in fields}
        totals = totals_rows(self.table.cells, prose - {fields.get("item_id", "")})
        self.reject(totals, "a row of totals")

    def reject(self, rows: pl.Series, cause: str, values: pl.Series | None = None) -> None:
        """Reject the marked rows. `{}` in the cause shows a row's value. The first cause holds."""
        for row in rows.fill_null(False).arg_true():
            shown = cause if values is None else cause.replace("{}", repr(values[row][:40]))
            self.rejected.setdefault(row, shown)

    def accepted(self, fields: dict[str, pl.Series]) -> pl.DataFrame:
        """Return the rows that are not rejected, each with its `row` in the table."""
        rejected = pl.Series(list(self.rejected), dtype=pl.UInt32).implode()
        return pl.DataFrame(fields).with_row_index("row").filter(~pl.col("row").is_in(rejected))
