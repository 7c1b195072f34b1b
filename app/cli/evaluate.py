"""`jmars evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from app.cli.store import configured_database
from app.cli.tables import print_table
from app.cli.train import ASPECT_CHOICES, read_seeds
from app.cli.watching import watch
from models_core.evaluation.plan import MOST_ROUNDS, USUAL_ROUNDS

if TYPE_CHECKING:
    from app.evaluation.result import Evaluation


def evaluate(
    split: Annotated[
        Literal["random", "time"], Option(help="`time` holds out the newest reviews.")
    ] = "random",
    grid: Annotated[
        bool, Option("--grid", help="Fit 5 and 10 factors, and 5, 10 and 20 aspects.")
    ] = False,
    departures: Annotated[
        bool, Option("--departures", help="Switch off each departure from the paper in turn.")
    ] = False,
    rounds: Annotated[
        int,
        Option(min=1, max=MOST_ROUNDS, help="Of HFT and the published JMARS. Its paper ran 500."),
    ] = USUAL_ROUNDS,
    aspects: Annotated[
        str | None,
        Option(metavar="FILE", help=f"In place of the stored aspects: {ASPECT_CHOICES}."),
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="For the split and the models.")] = 0,
    output: Annotated[
        Path | None,
        Option(
            metavar="FOLDER", help="For the report and the JSON.", show_default="the data folder"
        ),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of the tables.")] = False,
) -> None:
    """Compare the models on held-out reviews. The model that serves is left as it is."""
    from app.evaluation.report import report_html
    from app.evaluation.result import evaluation_of
    from app.runner import embedded_runner
    from app.store.evaluations import EvaluationRequest, request_evaluation

    seeds = None if aspects is None else read_seeds(aspects)
    request = EvaluationRequest(
        split=split, grid=grid, departures=departures, rounds=rounds, seed=seed
    )
    with configured_database() as database:
        folder = output or database.settings.data_dir / "evaluations"
        folder.mkdir(parents=True, exist_ok=True)  # first, so that a bad path costs no wait
        with database.write() as connection:
            job_id = request_evaluation(connection, request, seeds)
        with embedded_runner(database.settings, ["training"]):
            evaluation = evaluation_of(watch(database, job_id, "evaluation"))

    figures = evaluation.model_dump_json(indent=2)
    if as_json:
        typer.echo(figures)
    else:
        _print_tables(evaluation)
    for suffix, text in (("json", figures), ("html", report_html(evaluation))):
        path = folder / f"evaluation-{job_id}.{suffix}"
        path.write_text(text + "\n", encoding="utf-8")
        typer.echo(f"Wrote {path}", err=True)


def _print_tables(evaluation: "Evaluation") -> None:
    from app.evaluation.tables import all_tables, verdict

    typer.echo(evaluation.outline)
    for table in all_tables(evaluation.tables):
        typer.secho(f"\n{table.title}", bold=True)
        typer.secho(table.note, dim=True)
        print_table(table.headings, table.rows)
    typer.secho(f"\n{verdict(evaluation.tables)}", bold=True)
