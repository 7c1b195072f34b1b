"""`jmars lrr predict`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from app.errors import InvalidError

if TYPE_CHECKING:
    from models_core.lrr.documents import HReviews
    from models_core.lrr.model import Prediction, Regression


def predict(
    model: Annotated[Path, Argument(help="A model saved by `fit`, or by the Java package.")],
    vectors: Annotated[Path, Argument(help="Vectors over the model's vocabulary.")],
    out: Annotated[Path | None, Option(help="Write here, not to standard output.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an existing file.")] = False,
) -> None:
    """Rate each item's aspects from its text, and infer the weights that give its rating."""
    from app.cli.lrr.files import check_outputs, read_file, write_file
    from models_core.lrr.formats.model_file import read_model
    from models_core.lrr.formats.vectors import read_vectors, write_predictions

    check_outputs([out], overwrite)
    regression = read_file(model, "a model", read_model)
    read = partial(read_vectors, scale=regression.scale, words=regression.lexicon.weights.shape[1])
    items = read_file(vectors, "vectors for that model", read)
    lines = write_predictions(items, predict_and_measure(regression, items))
    if out:
        write_file(out, lines)
    else:
        typer.echo("\n".join(lines).encode())  # UTF-8, whatever the locale


def predict_and_measure(model: "Regression", items: "HReviews") -> "Prediction":
    """Predict, and show how that agrees with any aspect marks that the items have."""
    from models_core.lrr.measures import agreement

    try:
        prediction = model.predict(items.documents, items.overall)
    except ValueError as error:
        raise InvalidError(f"Cannot predict: {error}.") from None
    if found := agreement(prediction.ratings, items.marks):
        for name, figure in found._asdict().items():
            typer.echo(f"{name:<19} {figure:.3f}", err=True)
    return prediction
