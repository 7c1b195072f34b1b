"""The `jmars` command.

Each command imports what it needs inside its function, so that `jmars --help` is instant.
"""

import signal
import sys

import typer

from app.cli.backup import backup
from app.cli.demo import demo
from app.cli.evaluate import evaluate
from app.cli.export import export
from app.cli.import_ import import_
from app.cli.jobs import jobs
from app.cli.keys import keys
from app.cli.lrr import lrr
from app.cli.migrate import migrate
from app.cli.models import models
from app.cli.serve import serve
from app.cli.train import train
from app.cli.worker import worker
from app.errors import JmarsError, with_notes
from app.tuning import tune_process

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
cli.command()(demo)
cli.command("import")(import_)
cli.command()(export)
cli.command()(train)
cli.command()(evaluate)
cli.command()(serve)
cli.command()(worker)
cli.command()(migrate)
cli.command()(backup)
cli.add_typer(models, name="models")
cli.add_typer(jobs, name="jobs")
cli.add_typer(keys, name="keys")
cli.add_typer(lrr, name="lrr")


@cli.callback()
def jmars() -> None:
    """Recommendations that learn from review text and say why."""


def main() -> None:
    """Run a command. An error that the user can act on is one sentence and exit status 1."""
    # Unwind on SIGTERM as on Ctrl-C, so that workers are stopped and temporary files removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    tune_process()
    try:
        cli(prog_name="jmars")
    except (JmarsError, OSError) as error:
        sys.exit(f"Error: {with_notes(error)}")
