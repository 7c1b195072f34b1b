"""Time `jmars train`, from its start to an active model, beside 150 of tomotopy's sweeps.

    uv run --group peers python benchmarks/training.py CORPUS [CORPUS...] [--keep FOLDER]

The sweeps are over the first corpus. Memory is the most that the command and its worker held at
once. Train once beforehand, so that the kernels are compiled.
"""

import argparse
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from service import JMARS, Environment, jmars
from sweep import read_reviews, tomotopy_sweep

from models_core.compiled import THREADS
from models_core.text.corpus import read_corpus

SWEEPS = 150


def time_training(corpus: Path, environment: Environment) -> tuple[float, int]:
    """Import and train, and return the training's seconds and peak bytes."""
    items, aspects = corpus / "items.parquet", corpus / "aspects.tsv"
    jmars(environment, "import", corpus / "train.parquet", *["--items", items] * items.exists())
    command = [*JMARS, "train", *["--aspects", str(aspects)] * aspects.exists()]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL) as training:
        while training.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [training, *training.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.2)
    if training.returncode:
        raise SystemExit(f"The training on {corpus} failed.")
    return time.perf_counter() - start, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--keep", type=Path, help="leave each trained store in here, by its name")
    options = parser.parse_args()
    peer = SWEEPS * tomotopy_sweep(*read_corpus(read_reviews(options.corpora[0]).texts), THREADS)
    print(f"{SWEEPS} tomotopy sweeps on {THREADS} threads: {peer:.1f} s", flush=True)
    own = {name: value for name, value in os.environ.items() if not name.startswith("JMARS_")}
    with TemporaryDirectory() as scratch:
        for corpus in options.corpora:
            store = (options.keep or Path(scratch)) / corpus.name
            seconds, peak = time_training(corpus, own | {"JMARS_DATA_DIR": str(store)})
            print(f"{corpus.name:12} {seconds:6.1f} s {peak / 1e9:5.2f} GB {peer / seconds:6.2f}×")


if __name__ == "__main__":
    main()
