"""`jmars export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli.store import configured_database


def export(
    folder: Annotated[Path, typer.Argument(help="Where to write.")] = Path("jmars-export"),
    form: Annotated[
        Literal["parquet", "jsonl", "csv"], typer.Option("--format", help="The files' form.")
    ] = "parquet",
) -> None:
    """Write out all reviews and items. `jmars import FOLDER` reads them back."""
    from app.ingest import exporting

    with configured_database() as database:
        for path in exporting.export(database, folder, form):
            typer.echo(f"Wrote {path}")
