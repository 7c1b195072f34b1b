"""`jmars migrate`."""

import typer


def migrate() -> None:
    """Create or upgrade the database's schema. Embedded mode does so by itself."""
    from app.settings import load_settings
    from app.store.database import Database

    database = Database(load_settings())
    database.migrate()
    typer.echo(f"The schema is up to date (revision {database.revision()}).")
