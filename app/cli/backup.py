"""`jmars backup`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.store import configured_database


def backup(file: Annotated[Path, typer.Argument(help="A file that does not exist yet.")]) -> None:
    """Copy the whole embedded store to one file. The service may keep running."""
    from app.store.copies import back_up

    with configured_database() as database:
        back_up(database, file)
    typer.echo(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
