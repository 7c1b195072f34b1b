"""`jmars keys`."""

from typing import Annotated, Literal

import typer

from app.cli.store import configured_database
from app.cli.tables import print_table

keys = typer.Typer(help="Create, list and revoke API keys.")


@keys.callback(invoke_without_command=True)
def by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_()


@keys.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what will use it.")],
    scope: Annotated[
        Literal["public", "read", "write", "admin", "metrics"],
        typer.Option(help="Each of public, read, write and admin includes the one before."),
    ] = "public",
) -> None:
    """Make a key and print it. It cannot be shown again."""
    from app.store.keys import create_key

    with configured_database() as database, database.write() as connection:
        key, secret = create_key(connection, name, scope)
    typer.echo(f"Key {key.id} has the {scope} scope. It is shown only this once:", err=True)
    typer.echo(secret)


@keys.command("list")
def list_() -> None:
    """Show every key, without its secret."""
    from app.store.keys import list_keys

    with configured_database() as database, database.read() as connection:
        stored = list_keys(connection)
    if not stored:
        typer.echo("There are no keys yet: `jmars keys create NAME` makes one.")
        return
    print_table(["id", "name", "scope", "created", "revoked"], stored)


@keys.command()
def revoke(key_id: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Stop a key from working, within a second on every server."""
    from app.store.keys import revoke_key

    with configured_database() as database, database.write() as connection:
        revoke_key(connection, key_id)
    typer.echo(f"Key {key_id} is revoked.")
