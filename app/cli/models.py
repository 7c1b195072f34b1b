"""`jmars models`."""

from typing import Annotated

import typer

from app.cli.store import configured_database
from app.cli.tables import print_table

models = typer.Typer(help="List, activate and roll back model versions.")


@models.callback(invoke_without_command=True)
def by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_()


@models.command("list")
def list_() -> None:
    """Show the stored versions side by side, with their validation figures."""
    from app.store import site
    from app.store.models import is_pinned, list_models

    with configured_database() as database, database.read() as connection:
        stored = list_models(connection)
        states = {site.active_version(connection): "pinned" if is_pinned(connection) else "active"}
    if not stored:
        typer.echo("There are no models yet: `jmars train` makes one.")
        return
    columns = [
        {
            "state": states.get(model.version, "held back" if model.objection else None),
            "trained": model.created_at,
            **model.settings,
            "reviews": f"{model.reviews:,}",
            "size": f"{model.size / 1e6:.1f} MB",
            **model.figures,
        }
        for model in stored
    ]
    names = dict.fromkeys(name for column in columns for name in column)
    print_table(
        ["version", *(str(model.version) for model in stored)],
        ([name, *(column.get(name) for column in columns)] for name in names),
    )
    for model in stored:
        if model.objection:
            typer.echo(f"The gate objected to version {model.version}: {model.objection}")


@models.command()
def activate(version: Annotated[int, typer.Argument()]) -> None:
    """Make a version serve, whatever the gate said. Going back to an older one pins it."""
    from app.bundles import activate_verified
    from app.store.models import is_pinned

    with configured_database() as database:
        activate_verified(database, version)
        with database.read() as connection:
            pinned = is_pinned(connection)
    typer.echo(f"Version {version} is active.")
    if pinned:
        typer.echo("It is pinned: no new model replaces it until `jmars models unpin`.")


@models.command()
def rollback() -> None:
    """Go back to the last older version that has served, and pin it."""
    from app.store.models import rollback_version

    with configured_database() as database, database.read() as connection:
        version = rollback_version(connection)
    activate(version)


@models.command()
def unpin() -> None:
    """Let new models activate by themselves again."""
    from app.store.models import unpin

    with configured_database() as database, database.write() as connection:
        unpin(connection)
    typer.echo("The next model that passes the gate will become active.")
