"""Time a Gibbs sweep, and a round of the paper's schedule, beside tomotopy's LDA.

    uv run --group peers python benchmarks/sweep.py CORPUS [--threads 1 2] [--reviews N]

CORPUS is a folder with a train.parquet. Both sides get the same tokens and threads, and 64
outcomes a word: 20 aspects here, 64 topics there. Each figure is the median of the timed sweeps,
after some sweeps that let the counts settle.
"""

import argparse
import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from timeit import timeit

import numpy as np
import polars as pl
import tomotopy
from service import show

from models_core import compiled
from models_core.aspects.impact import ImpactLearner
from models_core.jmars.anchors import anchor
from models_core.jmars.gibbs_em import GibbsEM, published_link
from models_core.observations import observe, standard_of
from models_core.reviews import Reviews, Scale
from models_core.text.corpus import Corpus, Vocabulary, read_corpus
from models_core.training.schedules import PAPER_STEPS, SWEEPS

ASPECTS, TOPICS, FACTORS = 20, 64, 5
SETTLING, PEER_SWEEPS, TURNS = 10, 10, 3
ROUND = "round of the paper's schedule"
ROW_BYTES = 4 * TOPICS  # of counts, which each token reads

Step = tuple[Callable[[], object], int]  # something to run, and how many times it does the work


def read_reviews(folder: Path, limit: int | None = None) -> Reviews:
    """Number a corpus's users and items."""
    table = pl.read_parquet(folder / "train.parquet", n_rows=limit)
    users, items = (
        (table[name].rank("dense").fill_null(0).cast(pl.Int32) - 1).to_numpy()
        for name in ("user_id", "item_id")
    )
    ratings, texts = table["rating"].cast(pl.Float32).to_numpy(), table["text"].fill_null("")
    return Reviews(np.arange(len(table)), np.zeros_like(users), users, items, ratings, list(texts))


def median_seconds(*steps: Step) -> list[float]:
    """Time steps in turns, so that a change in the machine's speed meets them all."""
    turns = [[timeit(run, number=1) / count for run, count in steps] for _ in range(TURNS)]
    return list(np.median(turns, axis=0))


def tomotopy_sweeps(vocabulary: Vocabulary, corpus: Corpus, threads: int) -> Step:
    """Return several of tomotopy's sweeps a call, so that its set-up is not counted against it."""
    warnings.filterwarnings("ignore", message=".*training result may differ")
    model, words = tomotopy.LDAModel(k=TOPICS, seed=0), np.array(vocabulary.words, object)
    model.optim_interval = 0
    for start, end in pairwise(corpus.token_starts):
        if end > start:
            model.add_doc(words[corpus.words[start:end]].tolist())
    model.train(SETTLING, workers=threads)
    return partial(model.train, PEER_SWEEPS, workers=threads), PEER_SWEEPS


def our_steps(reviews: Reviews, vocabulary: Vocabulary, corpus: Corpus) -> dict[str, Step]:
    """Return each preset's sweeps, as many at once as its rounds make, and the paper's round."""
    scale = Scale(float(reviews.ratings.min()), float(reviews.ratings.max()))
    standard = standard_of(reviews.ratings, scale)
    seen = observe(reviews, standard)
    impact = ImpactLearner(vocabulary, corpus).learn(np.arange(len(reviews)), seen.ratings)
    steps = {}
    for preset, tones, sweeps in (
        ("default", impact.of_clauses(corpus), SWEEPS),
        ("paper", None, 1),
    ):
        joint = GibbsEM(
            (vocabulary, corpus),
            seen,
            shape=(int(reviews.items.max()) + 1, ASPECTS, FACTORS),
            anchors=anchor(corpus, [], len(vocabulary)),
            tones=tones,
            link=published_link(standard, scale),
            rng=np.random.default_rng(0),
        )
        for _ in range(SETTLING):
            joint.run_round(steps=1)
        steps[f"sweep, {preset} preset"] = partial(joint.sweep, sweeps), sweeps
    return steps | {ROUND: (partial(joint.run_round, PAPER_STEPS), 1)}


def per_unit(seconds: float, corpus: Corpus) -> str:
    """Return a time in nanoseconds for each token and each review."""
    tokens, reviews = len(corpus.words), len(corpus.text_starts) - 1
    return f"{1e9 * seconds / tokens:.1f} ns a token, {1e9 * seconds / reviews:,.0f} a review"


def show_bandwidth(corpus: Corpus) -> None:
    """Print how long one core would take just to move a sweep's bytes from memory."""
    numbers = np.ones(1 << 28, np.int32)
    speed, tokens = numbers.nbytes / median_seconds((numbers.max, 1))[0], len(corpus.words)
    # A word and its outcome, read and written; a clause's start and odds; a review's expectations.
    streamed = 6 * tokens + 12 * len(corpus.clause_spans) + 8 * ASPECTS * len(corpus.text_starts)
    print(f"A core reads {speed / 1e9:.1f} GB/s from memory, which allows:")
    print(f"{'with all counts in the cache':<32}{per_unit(streamed / speed, corpus)}")
    print(f"{'with none':<32}{per_unit((streamed + ROW_BYTES * tokens) / speed, corpus)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--threads", type=int, nargs="+", default=sorted({1, compiled.THREADS}))
    parser.add_argument("--reviews", type=int, help="use only the first so many")
    options = parser.parse_args()
    reviews = read_reviews(options.corpus, options.reviews)
    vocabulary, corpus = read_corpus(reviews.texts)
    tokens = len(corpus.words)
    print(f"{len(reviews):,} reviews, {tokens:,} tokens, {len(vocabulary):,} words")
    show_bandwidth(corpus)
    by_threads = {}
    for compiled.THREADS in options.threads:
        steps = our_steps(reviews, vocabulary, corpus)
        theirs = tomotopy_sweeps(vocabulary, corpus, compiled.THREADS)
        peer, *ours = median_seconds(theirs, *steps.values())
        print(f"\nThreads: {compiled.THREADS}")
        print(f"{f'tomotopy, {tomotopy.isa}':<32}{per_unit(peer, corpus)}")
        by_threads[compiled.THREADS] = dict(zip(steps, ours, strict=True))
        for name, seconds in by_threads[compiled.THREADS].items():
            target = 1 if name == ROUND else 3
            figure = f"{per_unit(seconds, corpus)}; {peer / seconds:.2f}x"
            show(name, figure, peer >= target * seconds, f"{target}x")
    if by_threads.keys() >= {1, 2}:
        print("\nTwo threads against one")
        for name in by_threads[1].keys() - {ROUND}:
            gain = by_threads[1][name] / by_threads[2][name]
            show(name, f"{gain:.2f}x", gain >= 1.8, "1.8x")


if __name__ == "__main__":
    main()
