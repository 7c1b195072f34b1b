"""Account for a source's rows: in the report, and in the file of rejected ones."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import islice
from pathlib import Path

import polars as pl

from app.ingest.cells import EXPORTED
from app.ingest.report import FileReport, Rejection
from app.ingest.sources import Source
from app.ingest.spreadsheets import write_csv

LISTED_REJECTIONS = 100  # for each file
_VERDICT = ["rejected_at", "rejected_for"]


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
