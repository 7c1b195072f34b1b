"""`jmars lrr fit`."""

import math
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer
from typer import Argument, Option

from app.cli.lrr.predict import predict_and_measure
from app.cli.tables import print_table
from app.errors import InvalidError

if TYPE_CHECKING:
    from models_core.lrr.documents import HReviews
    from models_core.lrr.fitting import Settings
    from models_core.lrr.model import Regression
    from models_core.reviews import Scale

Method = Literal["lrr", "manual", "svr-o", "svr-a"]
Group = TypeVar("Group")

_SHOWN_WORDS = 8


def _a_number(value: float | None) -> float | None:
    if value is not None and math.isnan(value):  # which passes any test of a range
        raise typer.BadParameter("it is not a number.")
    return value


def _setting(help: str, *names: str, least: float = 0, most: float = 1e6) -> Any:
    panel = "The manual's settings; each method has its own defaults"
    return Option(*names, help=help, min=least, max=most, callback=_a_number, rich_help_panel=panel)


def fit(
    vectors: Annotated[Path, Argument(help="Vectors, as `segment` writes them.")],
    *,
    model: Annotated[Path | None, Option(help="Save the model here.")] = None,
    predictions: Annotated[Path | None, Option(help="Write every item's predictions here.")] = None,
    method: Annotated[Method, Option(help="`manual` is LRR as the manual has it.")] = "lrr",
    start: Annotated[Path | None, Option(help="Start from this saved model.")] = None,
    vocabulary: Annotated[Path | None, Option(help="Show each aspect's opinion words.")] = None,
    test_share: Annotated[
        float, Option(min=0, max=0.9, callback=_a_number, help="Of the items, to measure on.")
    ] = 0.25,
    scale: Annotated[str, Option(metavar="MIN:MAX", help="Of the ratings.")] = "1:5",
    seed: Annotated[int, Option(min=0, help="For the random splits.")] = 0,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace existing files.")] = False,
    link: Annotated[
        Literal["linear", "exp", "square"] | None, Option(help="From score to rating.")
    ] = None,
    rounds: Annotated[int | None, _setting("The most rounds of EM.", least=1)] = None,
    tolerance: Annotated[float | None, _setting("The least gain of a round.")] = None,
    alpha_steps: Annotated[int | None, _setting("The most steps on the weights.")] = None,
    alpha_tolerance: Annotated[float | None, _setting("The least gain of such a step.")] = None,
    beta_steps: Annotated[int | None, _setting("The most steps on beta.", least=1)] = None,
    beta_tolerance: Annotated[float | None, _setting("The least gain of such a step.")] = None,
    strength: Annotated[float | None, _setting("The penalty on beta.", "--lambda")] = None,
    confidence: Annotated[float | None, _setting("The auxiliary term's weight.", "--pi")] = None,
    smoothing: Annotated[float | None, _setting("Of gaps, among like items.", most=1)] = None,
) -> None:
    """Learn what words say about each aspect's rating, from overall ratings alone."""
    import numpy as np

    from app.cli.lrr.files import check_outputs, read_file, write_file
    from app.ingest.options import parse_scale
    from models_core.lrr.baselines import BASELINE
    from models_core.lrr.fitting import DEFAULT, MANUAL
    from models_core.lrr.formats.model_file import read_model, write_model
    from models_core.lrr.formats.vectors import read_vectors, write_predictions
    from models_core.lrr.formats.word_lists import read_words

    check_outputs([model, predictions], overwrite)
    stars = parse_scale(scale)
    if stars.low < 0:
        raise InvalidError("A vectors file cannot hold negative ratings: -1 stands for none.")
    if start and (link or method.startswith("svr")):
        raise InvalidError("--start brings its own link, and is for the methods lrr and manual.")
    usual = {"lrr": DEFAULT, "manual": MANUAL}.get(method, BASELINE)
    settings = _changed(
        usual,
        reading=_changed(usual.reading, link=link),
        penalty=_changed(usual.penalty, strength=strength),
        rounds=_changed(usual.rounds, steps=rounds, tolerance=tolerance),
        alpha=_changed(usual.alpha, steps=alpha_steps, tolerance=alpha_tolerance),
        beta=_changed(usual.beta, steps=beta_steps, tolerance=beta_tolerance),
        confidence=confidence,
        smoothing=smoothing,
        seed=seed,
    )
    first = read_file(start, "a model", read_model) if start else None
    words = read_file(vocabulary, "a vocabulary", read_words) if vocabulary else []
    size = len(words) or (first.lexicon.weights.shape[1] if first else None)
    items = read_file(vectors, "vectors", partial(read_vectors, scale=stars, words=size))

    training, test = items.take(np.flatnonzero(~np.isnan(items.overall))).split(test_share, seed)
    typer.echo(f"Training on {len(training.ids):,} items, testing on {len(test.ids):,}.", err=True)
    try:
        fitted = _learn(method, training, settings, stars, first)
    except ValueError as error:
        raise InvalidError(f"Cannot fit: {error}.") from None
    predict_and_measure(fitted, test)
    if words:
        _show_words(fitted, training, words)
    if model:
        write_file(model, write_model(fitted))
    if predictions:
        found = fitted.predict(items.documents, items.overall)
        write_file(predictions, write_predictions(items, found))


def _changed(settings: Group, **given: object) -> Group:
    """Replace the fields of a named tuple for which a value was given."""
    changes = {name: value for name, value in given.items() if value is not None}
    return settings._replace(**changes)  # type: ignore[attr-defined, no-any-return]


def _learn(
    method: Method,
    items: "HReviews",
    settings: "Settings",
    scale: "Scale",
    start: "Regression | None",
) -> "Regression":
    from models_core.lrr import fitting
    from models_core.lrr.baselines import fit_baseline

    def report(error: float) -> None:
        typer.echo(f"Round done: held-out overall ratings have an RMSE of {error:.3f}", err=True)

    if method.startswith("svr"):
        targets = items.marks if method == "svr-a" else items.overall[:, None]
        return fit_baseline(items.documents, targets, settings, scale)
    return fitting.fit(
        items.documents, items.overall, settings, scale=scale, start=start, report=report
    )


def _show_words(model: "Regression", items: "HReviews", words: list[str]) -> None:
    rows = [
        (aspect, *(", ".join(words[word] for word in side) for side in sides))
        for aspect, sides in enumerate(model.opinion_words(items.documents, _SHOWN_WORDS), 1)
    ]
    print_table(["Aspect", "Praise", "Complaint"], rows)
