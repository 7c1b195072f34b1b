"""The account of an import, in which every row is counted."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import islice
from pathlib import Path

import polars as pl
from pydantic import BaseModel

from app.ingest.cells import EXPORTED
from app.ingest.sources import Source
from app.ingest.spreadsheets import write_csv
from models_core.reviews import Scale

LISTED_REJECTIONS = 100  # for each file
_VERDICT = ["rejected_at", "rejected_for"]


class Counts(BaseModel):
    """What became of the rows."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0

    @property
    def accepted(self) -> int:
        """The rows that are now in the store."""
        return self.created + self.updated + self.unchanged


class Rejection(BaseModel):
    """A row that was not stored."""

    line: int
    cause: str


class FileReport(BaseModel):
    """How one file, or one sheet of a workbook, was read."""

    name: str
    rows: int
    unit: str  # what `line` counts here: lines, rows or records
    columns: dict[str, str]  # by field
    marks: dict[str, str]  # columns, by aspect
    not_stored: list[str]
    notes: list[str]
    rejected: int
    rejections: list[Rejection]  # the first few


class Report(Counts):
    """The counts of reviews, and everything else about an import."""

    items: Counts
    scale: Scale | None
    dry_run: bool
    files: list[FileReport]
    skipped: list[str]  # files and sheets that hold neither reviews nor items


def file_report(source: Source) -> FileReport:
    """Sum up a source once its rows are settled."""
    table, (fields, marks) = source.table, source.columns
    used = {*fields.values(), *marks.values(), EXPORTED}
    return FileReport(
        name=table.name,
        rows=table.cells.height + len(table.damage),
        unit=table.unit,
        columns=fields,
        marks=marks,
        not_stored=[name for name in table.cells.columns if name not in used],
        notes=source.notes,
        rejected=source.rejected_count,
        rejections=list(islice(_rejections(source), LISTED_REJECTIONS)),
    )


def write_rejected(sources: Sequence[Source], path: Path) -> None:
    """Write every rejected row with its place and cause, as CSV to correct and import."""
    parts = [pl.DataFrame(schema=dict.fromkeys(_VERDICT, pl.String))]
    for source in sources:
        table, rows = source.table, sorted(source.rejected)
        place = f"{table.name}, {table.unit} "
        whole = table.cells[rows].with_columns(
            rejected_at=place + table.lines.gather(rows).cast(pl.String),
            rejected_for=pl.Series([source.rejected[row] for row in rows], dtype=pl.String),
        )
        damaged = [
            {"rejected_at": f"{place}{line}", "rejected_for": cause, "rejected_text": text.strip()}
            for line, cause, text in table.damage
        ]
        parts += [part for part in (whole, pl.DataFrame(damaged)) if part.height]
    cells = pl.concat(parts, how="diagonal").lazy()
    write_csv(cells.select(pl.exclude(_VERDICT), *_VERDICT), path)  # columns keep their positions


def _rejections(source: Source) -> Iterator[Rejection]:
    lines = source.table.lines
    whole = ((lines[row], source.rejected[row]) for row in sorted(source.rejected))
    damaged = ((line, cause) for line, cause, _ in source.table.damage)
    return (Rejection(line=line, cause=cause) for line, cause in merge(whole, damaged))
