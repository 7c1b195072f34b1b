"""`jmars import`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from app.cli.import_options import with_import_options
from app.cli.store import configured_database
from app.errors import InvalidError

if TYPE_CHECKING:
    from app.ingest.options import ImportOptions
    from app.ingest.report import Counts, FileReport, Report

SHOWN_REJECTIONS = 10
SHOWN_COLUMNS = 20


@with_import_options
def import_(
    files: Annotated[list[Path] | None, Argument(help="Files or folders of reviews.")] = None,
    *,
    items: Annotated[list[Path] | None, Option(help="A catalogue of items.")] = None,
    options: "ImportOptions",
    rejected: Annotated[Path | None, Option(help="Write rejected rows to this CSV file.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Report, and store nothing.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Load reviews and the catalogue from CSV, Excel, JSON or Parquet files."""
    from app.ingest.accounting import write_rejected
    from app.ingest.importing import store_intake
    from app.ingest.intake import read_files

    if not files and not items:
        raise InvalidError("Name a file or a folder to import.")
    if rejected and (rejected.exists() or not rejected.parent.is_dir()):
        raise InvalidError(f"Give --rejected a new file in a folder that exists, not {rejected}.")
    # Rows are many small objects that hold no cycles; looking for some takes a seventh of the time.
    gc.set_threshold(200_000)
    options = options.model_copy(update={"dry_run": dry_run})
    with configured_database() as database:
        intake = read_files(files or [], options, database.settings.max_import_bytes, items or [])
        report = store_intake(database, intake, options)
    if as_json:
        typer.echo(report.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show(report)
    if rejected and (report.rejected or report.items.rejected):
        write_rejected(intake.sources, rejected)
    if not report.accepted and (report.rejected or not report.items.accepted):
        raise InvalidError("Every row was rejected.")


def show(report: "Report") -> None:
    """Print how each file was read, and what became of the rows."""
    lines = [line for file in report.files for line in _file_lines(file)]
    lines += [f"{name}: skipped, as no reviews or items show in it" for name in report.skipped]
    if report.scale:
        lines.append(f"Scale: {report.scale.low:g} to {report.scale.high:g}")
    lines += _count_lines("Reviews", report) + _count_lines("Items", report.items)
    if report.dry_run:
        lines.append("This was a dry run: nothing was stored.")
    for line in lines:  # a file's own words must not steer the terminal
        typer.echo("".join(letter if letter.isprintable() else "?" for letter in line))


def _file_lines(file: "FileReport") -> list[str]:
    lines = [f"{field:<14} <- {column}" for field, column in file.columns.items()]
    lines += [f"{'aspect mark':<14} <- {column}, as {name}" for name, column in file.marks.items()]
    if file.not_stored:
        more = ", ..." if file.not_stored[SHOWN_COLUMNS:] else ""
        lines.append(f"not stored: {', '.join(file.not_stored[:SHOWN_COLUMNS])}{more}")
    lines += [f"note: {note}" for note in file.notes]
    lines += [
        f"rejected {file.unit} {rejection.line}: {rejection.cause}"
        for rejection in file.rejections[:SHOWN_REJECTIONS]
    ]
    if file.rejected > SHOWN_REJECTIONS:
        lines.append(f"and {file.rejected - SHOWN_REJECTIONS:,} more; --rejected FILE writes all")
    return [f"{file.name}: {file.rows:,} rows", *(f"  {line}" for line in lines)]


def _count_lines(name: str, counts: "Counts") -> list[str]:
    line = (
        f"{name}: {counts.created:,} created, {counts.updated:,} updated, "
        f"{counts.unchanged:,} unchanged, {counts.rejected:,} rejected"
    )
    return [line] if counts.accepted or counts.rejected else []
