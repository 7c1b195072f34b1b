"""The `jmars` command.

Each command imports what it needs inside its function, so that `jmars --help` is instant.
"""

import sys

import typer

from app.cli.migrate import migrate
from app.errors import JmarsError

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
cli.command()(migrate)


@cli.callback()
def jmars() -> None:
    """Recommendations that learn from review text and say why."""


def main() -> None:
    """Run a command. An error that the user can act on is one sentence and exit status 1."""
    try:
        cli(prog_name="jmars")
    except (JmarsError, OSError) as error:
        sys.exit(f"Error: {error}")
