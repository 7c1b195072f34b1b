"""`jmars demo`."""

import secrets
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.import_ import show
from app.cli.import_options import with_import_options
from app.cli.serve import Port
from app.cli.train import read_seeds, train_and_wait
from app.errors import InvalidError

if TYPE_CHECKING:
    from app.ingest.options import ImportOptions
    from app.store.database import Database


@with_import_options
def demo(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Your reviews. Without any, a generated sample.")
    ] = None,
    *,
    items: Annotated[list[Path] | None, typer.Option(help="A catalogue of items.")] = None,
    aspects: Annotated[
        str | None, typer.Option(metavar="FILE", help="Seed words, as for `jmars train`.")
    ] = None,
    port: Port = 8000,
    options: "ImportOptions",
) -> None:
    """Import, train and serve in a throwaway store, and print a link to the console."""
    from app.api.server import address, listening, run_server
    from app.logs import configure_logging
    from app.runner import embedded_runner
    from app.settings import Settings
    from app.store.aspects import set_seeds
    from app.store.database import open_database
    from app.store.trainings import TrainingRequest

    if items and not files:
        raise InvalidError("--items needs a file of reviews beside it.")
    seeds = read_seeds(aspects or "none")
    key = secrets.token_urlsafe(32)
    with listening("127.0.0.1", port) as listener, TemporaryDirectory(prefix="jmars-") as folder:
        # Constructed, not loaded: whatever store the environment names must be left alone.
        settings = Settings.model_construct(
            data_dir=Path(folder), admin_key=key, log_level="warning"
        )
        configure_logging(settings)
        with closing(open_database(settings)) as database, embedded_runner(settings):
            if files:
                _import(database, files, items or [], options)
            else:
                _import_sample(database)
            with database.write() as connection:
                set_seeds(connection, seeds)
            train_and_wait(database, TrainingRequest())
            typer.echo(f"\nOpen the console: {address(listener)}/#key={key}")
            typer.echo(f"The API is described at {address(listener)}/docs")
            typer.echo("Ctrl-C stops the demo and deletes its store.")
            run_server(settings, listener, load_first=True)


def _import(
    database: "Database", files: list[Path], items: list[Path], options: "ImportOptions"
) -> None:
    from app.ingest.importing import import_files

    report = import_files(database, files, options, items)
    show(report)
    if not report.accepted:
        raise InvalidError("There is no review to learn from.")


def _import_sample(database: "Database") -> None:
    from app.ingest.writing import post_reviews, put_items
    from app.sample.catalogue import LABEL, generate

    sample = generate()
    put_items(database, sample.items)
    post_reviews(database, sample.reviews)
    typer.echo(f"{LABEL}\n{len(sample.reviews):,} reviews of {len(sample.items):,} films.")
