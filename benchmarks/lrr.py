"""Accuracy and CPU time of LRR on the LARA package's vectors, and the CPU time of segmenting.

    uv run python benchmarks/lrr.py vectors.dat.gz --corpus FOLDER

The corpus folder holds train.parquet and the seed words, aspects.tsv.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

from app.cli.lrr.files import read_file
from app.cli.lrr.segment import segment
from app.cli.tables import print_table
from models_core.arrays import Float64Array
from models_core.lrr.baselines import fit_baseline
from models_core.lrr.documents import HReviews
from models_core.lrr.fitting import DEFAULT, MANUAL, fit
from models_core.lrr.formats.vectors import read_vectors
from models_core.lrr.measures import Agreement, agreement
from models_core.lrr.model import STARS, Regression
from models_core.text.corpus import read_corpus

TEST_SHARE = 0.25
METHODS: dict[str, Callable[[HReviews], Regression]] = {
    "lrr": lambda items: fit(items.documents, items.overall),
    "lrr, unsmoothed": lambda items: fit(
        items.documents, items.overall, DEFAULT._replace(smoothing=0.0)
    ),
    "manual": lambda items: fit(items.documents, items.overall, MANUAL),
    "svr-o": lambda items: fit_baseline(items.documents, items.overall[:, None]),
    "svr-a": lambda items: fit_baseline(items.documents, items.marks),
}


def main(vectors: Path, corpus: Path | None = None, splits: int = 5) -> None:
    """Show each method's means over random splits. Test items are rated from their text alone."""
    items = read_file(vectors, "vectors", partial(read_vectors, scale=STARS))
    rows = []
    for name, method in METHODS.items():
        runs = np.array([measure(method, *items.split(TEST_SHARE, n)) for n in range(splits)])
        cells = zip(runs.mean(axis=0), runs.std(axis=0), strict=True)
        rows.append([name, *(f"{mean:.3f}±{deviation:.3f}" for mean, deviation in cells)])
    print_table(["method", *(name.replace("_", " ") for name in Agreement._fields), "CPU s"], rows)

    if corpus:
        read_corpus(["This compiles the kernels, or loads them."])
        with TemporaryDirectory() as folder:
            started = time.process_time()
            segment([corpus / "train.parquet"], seeds=str(corpus / "aspects.tsv"), out=Path(folder))
            print(f"Reading, segmenting and writing: {time.process_time() - started:.1f} CPU s")


def measure(
    method: Callable[[HReviews], Regression], training: HReviews, test: HReviews
) -> Float64Array:
    """Return the agreement with the test items' marks, then the CPU seconds of the fit."""
    started = time.process_time()
    model = method(training)
    seconds = time.process_time() - started
    found = agreement(model.predict(test.documents).ratings, test.marks)
    if found is None:
        raise SystemExit("Too few of the items have aspect marks.")
    return np.array([*found, seconds])


if __name__ == "__main__":
    typer.run(main)
