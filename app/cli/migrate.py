"""`jmars migrate`."""

from contextlib import closing
from typing import Annotated

import typer


def migrate(
    from_embedded: Annotated[
        bool,
        typer.Option(
            "--from-embedded",
            help="Then copy the embedded store in JMARS_DATA_DIR into the empty Postgres database.",
        ),
    ] = False,
) -> None:
    """Create or upgrade the database's schema. Embedded mode does so by itself."""
    from app.settings import load_settings
    from app.store.copies import copy_embedded_store
    from app.store.database import Database

    with closing(Database(load_settings())) as database:
        database.migrate()
        typer.echo(f"The schema is up to date (revision {database.revision()}).")
        if from_embedded:
            rows = copy_embedded_store(database)
            shown = (f"{name} {rows[name]:,}" for name in ("reviews", "items", "keys", "models"))
            typer.echo(f"Copied: {', '.join(shown)}. The embedded store is left as it was.")
