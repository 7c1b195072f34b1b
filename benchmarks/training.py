"""Time `jmars train`, from its start to an active model, beside tomotopy and Cornac's HFT.

    uv run --group peers python benchmarks/training.py CORPUS [CORPUS...] [--hft CORPUS]

The first corpus is held to 150 of tomotopy's sweeps over it, and the others to the first. Each is
trained twice, in two stores, and the second is timed: the first may have compiled kernels.
"""

import argparse
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import cornac
import polars as pl
from service import Cost, embedded, import_corpus, show, train
from sweep import median_seconds, read_reviews, tomotopy_sweeps

from models_core.compiled import THREADS
from models_core.text.corpus import read_corpus

SWEEPS = 150
MOST_GIGABYTES = 2
# As in Cornac's example of HFT.
HFT_WORDS = 5_000
HFT = {"k": 10, "max_iter": 40, "grad_iter": 5, "l2_reg": 0.001, "lambda_text": 0.01, "seed": 123}


def time_training(corpus: Path, store: Path) -> Cost:
    """Leave a trained store in a new folder."""
    import_corpus(embedded(store), corpus)
    with TemporaryDirectory() as scratch:
        train(embedded(shutil.copytree(store, Path(scratch, "rehearsal"))), corpus)
    return train(embedded(store), corpus)


def time_hft(corpus: Path) -> float:
    """Return the seconds that Cornac takes to read the texts and fit HFT."""
    reviews = pl.read_parquet(corpus / "train.parquet").drop_nulls("user_id")
    reviews = reviews.unique(["user_id", "item_id"], maintain_order=True)
    items = reviews.group_by("item_id", maintain_order=True).agg(pl.col("text").str.join(" "))
    started = time.perf_counter()
    ratings = cornac.data.Dataset.from_uir(reviews.select("user_id", "item_id", "rating").rows())
    texts = cornac.data.TextModality(
        corpus=items["text"].to_list(),
        ids=items["item_id"].to_list(),
        tokenizer=cornac.data.text.BaseTokenizer(stop_words="english"),
        max_vocab=HFT_WORDS,
        max_doc_freq=0.5,
    )
    ratings.add_modalities(item_text=texts.build(id_map=ratings.iid_map))
    cornac.models.HFT(**HFT, vocab_size=HFT_WORDS, verbose=False).fit(ratings)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--hft", type=Path, help="one of them, on which to time Cornac's HFT too")
    parser.add_argument("--keep", type=Path, help="leave each trained store in here, by its name")
    options = parser.parse_args()
    first = options.corpora[0]
    [sweep] = median_seconds(tomotopy_sweeps(*read_corpus(read_reviews(first).texts), THREADS))
    rival, peer = f"{SWEEPS} sweeps", SWEEPS * sweep
    with TemporaryDirectory() as scratch:
        for corpus in options.corpora:
            seconds, gigabytes = time_training(
                corpus, (options.keep or Path(scratch)) / corpus.name
            )
            figure = (
                f"{seconds:.1f} s, {gigabytes:.2f} GB; {rival} {peer:.1f} s; {peer / seconds:.2f}x"
            )
            met = seconds <= peer and gigabytes < MOST_GIGABYTES
            show(f"training on {corpus.name}", figure, met, f"1x, {MOST_GIGABYTES} GB")
            if corpus == first:
                rival, peer = first.name, seconds
            if corpus == options.hft:
                hft = time_hft(corpus)
                figure = f"Cornac's HFT {hft:.1f} s; {hft / seconds:.1f}x"
                show("the same", figure, hft >= 10 * seconds, "10x")


if __name__ == "__main__":
    main()
