"""`jmars train`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli.store import configured_database
from app.cli.tables import print_table
from app.cli.watching import watch
from app.errors import ConflictError, InvalidError, JmarsError
from models_core.aspects.seeds import STARTER_SEEDS, Seed, parse_seeds

if TYPE_CHECKING:
    from app.store.database import Database
    from app.store.trainings import TrainingRequest

LARGEST_ASPECTS_FILE = 1024**2
_FIRST_TIME = "The first training on a machine takes longer: it compiles its kernels."
ASPECT_CHOICES = f"a file of seed words, one of {', '.join(STARTER_SEEDS)}, or none"


def train(
    aspects: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help=f"The aspects to learn: {ASPECT_CHOICES}. Later trainings keep them.",
        ),
    ] = None,
    preset: Annotated[
        Literal["default", "paper"], typer.Option(help="`paper` is JMARS as published.")
    ] = "default",
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For random numbers.")] = 0,
) -> None:
    """Train a model on the stored reviews, and activate it if it passes the gate."""
    from app.runner import embedded_runner
    from app.store.aspects import set_seeds
    from app.store.trainings import TrainingRequest, request_training

    seeds = None if aspects is None else read_seeds(aspects)
    with configured_database() as database:
        with database.write() as connection:
            if seeds is not None:
                set_seeds(connection, seeds)
            job_id = request_training(connection, TrainingRequest(preset=preset, seed=seed))
        # If `jmars serve` is running too, whichever of the two workers is first takes the job.
        with embedded_runner(database.settings, ["training"]):
            _see_through(database, job_id)


def train_and_wait(database: "Database", request: "TrainingRequest") -> None:
    """Have a running worker train a model, and show how it goes."""
    from app.store.trainings import request_training

    with database.write() as connection:
        job_id = request_training(connection, request)
    _see_through(database, job_id)


def read_seeds(source: str) -> list[Seed]:
    """Return the seeds that `--aspects` names."""
    from app.ingest.formats.text import decode

    path = Path(source)
    if path.is_dir() or not path.exists():
        if source not in (*STARTER_SEEDS, "none"):
            raise InvalidError(f"There is no file {source}; --aspects takes {ASPECT_CHOICES}.")
        return STARTER_SEEDS.get(source, [])
    with path.open("rb") as file:
        data = file.read(LARGEST_ASPECTS_FILE + 1)
    if len(data) > LARGEST_ASPECTS_FILE:
        raise InvalidError(f"{source} is too large for an aspects file; the limit is 1 MiB.")
    if not data:
        raise InvalidError(f"{source} is not an aspects file: it is empty.")
    text, _ = decode(data)
    try:
        return parse_seeds(text)
    except ValueError as error:
        raise InvalidError(f"{source} is not an aspects file: {error}.") from None


def _see_through(database: "Database", job_id: int) -> None:
    from app.store.jobs import get_job
    from app.store.models import get_model, list_models

    started = time.monotonic()
    with database.read() as connection:
        names = [name for _, name, _ in get_job(connection, job_id).payload["seeds"]]
        if not list_models(connection):
            typer.echo(_FIRST_TIME, err=True)
    typer.echo(f"Aspects: {', '.join(names) or 'to be discovered'}.", err=True)
    job = watch(database, job_id, "training")
    if job.result is None:
        raise JmarsError(job.error or "The training was cancelled.")
    with database.read() as connection:
        model = get_model(connection, job.result["version"])
    seconds = time.monotonic() - started
    typer.echo(f"Trained version {model.version} on {model.reviews:,} reviews in {seconds:.0f} s.")
    if model.figures:
        print_table(["on validation", ""], model.figures.items())
    by_hand = f"`jmars models activate {model.version}` activates it"
    if model.objection:
        raise ConflictError(f"It is not active: {model.objection.rstrip('.')}. {by_hand} anyway.")
    typer.echo("It is active." if model.activated_at else f"Another is pinned; {by_hand}.")
