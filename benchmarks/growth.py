"""See how import, training, memory and a top 10 grow, or run the paper's schedule at its size.

    uv run --group peers python benchmarks/growth.py CORPUS [--reviews 4000000]
    uv run --group peers python benchmarks/growth.py CORPUS --paper

The sites are generated. Each item takes its listing, texts and ratings from one of the corpus's,
and each user reviews mostly within a niche. A few users and items are very busy.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from service import embedded, import_corpus, jmars, jmars_server, show, train
from traffic import Traffic
from wire import Client

REVIEWS_PER_USER, REVIEWS_PER_ITEM = 4, 20
PAPER_SIZE = 348_415, 54_671, 22_380  # reviews, users and items (Table 1)
NICHE = 400  # the spread of a user's items
TIMES = 10
LEEWAY = 1.25  # for indexes and sorting, which take n log n


def generate(corpus: Path, folder: Path, reviews: int, users: int, items: int) -> Path:
    """Write a corpus in which every user and item has a review."""
    rng, real = np.random.default_rng(0), pl.read_parquet(corpus / "train.parquet").sort("item_id")
    authors = np.append(np.arange(users), users * rng.random(reviews - users) ** 2).astype(int)
    places = (authors * 7919 + NICHE * rng.standard_cauchy(reviews)) % items
    subjects = (places * (places / items)).astype(int)  # low numbers are popular
    subjects[rng.choice(reviews, items, replace=False)] = np.arange(items)
    runs = real["item_id"].rle().struct.unnest()
    lengths, models = runs["len"].to_numpy().astype(int), rng.integers(len(runs), size=items)
    rows = (lengths.cumsum() - lengths)[models[subjects]] + rng.integers(lengths[models[subjects]])
    ids = {"user_id": pl.Series(authors).cast(str), "item_id": pl.Series(subjects).cast(str)}
    folder.mkdir()
    made = real.select("rating", "text")[rows].with_columns(**ids)
    made.sample(fraction=1, shuffle=True, seed=0).write_parquet(folder / "train.parquet")
    if (corpus / "items.parquet").exists():
        modelled = pl.DataFrame({"item_id": runs["value"][models], "number": np.arange(items)})
        listings = modelled.join(pl.read_parquet(corpus / "items.parquet"), "item_id")
        listings = listings.with_columns(item_id=pl.col("number").cast(str)).drop("number")
        listings.write_parquet(folder / "items.parquet")
    if (corpus / "aspects.tsv").exists():
        shutil.copy(corpus / "aspects.tsv", folder)
    return folder


def measure(corpus: Path, reviews: int) -> dict[str, float]:
    """Import, train and serve one site."""
    with TemporaryDirectory() as scratch:
        sizes = reviews, reviews // REVIEWS_PER_USER, reviews // REVIEWS_PER_ITEM
        site, environment = generate(corpus, Path(scratch, "site"), *sizes), embedded(Path(scratch))
        imported, trained, traffic = (
            import_corpus(environment, site),
            train(environment, site),
            Traffic(site),
        )
        with jmars_server(environment) as server:
            client = Client(server.port)
            times = [1000 * client.seconds(traffic.top_ten()) for _ in range(5_000)]
            memory = server.process.memory_info().rss / 1e9
    return {
        "import, s": imported.seconds,
        "import, GB": imported.gigabytes,
        "training, s": trained.seconds,
        "training, GB": trained.gigabytes,
        "server, GB": memory,
        "top 10, median ms": float(np.median(times)),
        "top 10, p99 ms": float(np.percentile(times, 99)),
    }


def paper(corpus: Path) -> None:
    """Time all 500 rounds, with whatever else `jmars train` does."""
    with TemporaryDirectory() as scratch:
        environment = embedded(Path(scratch))
        import_corpus(environment, generate(corpus, Path(scratch, "site"), *PAPER_SIZE))
        # The gate may leave this model inactive. Activating it shows that there is one.
        seconds, gigabytes = jmars(environment, "train", "--preset", "paper", may_fail=True)
        jmars(environment, "models", "activate", 1)
    print(f"The paper's schedule on {PAPER_SIZE[0]:,} reviews: {seconds:.0f} s, {gigabytes:.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--reviews", type=int, default=4_000_000, help="of the larger site")
    parser.add_argument("--paper", action="store_true", help="run the paper's schedule instead")
    options = parser.parse_args()
    if options.paper:
        paper(options.corpus)
        return
    small, large = (measure(options.corpus, options.reviews // part) for part in (TIMES, 1))
    print(f"{options.reviews // TIMES:,} reviews, and {options.reviews:,}")
    for name, value in large.items():
        figure = f"{small[name]:.2f}, {value:.2f}; {value / small[name]:.1f}x"
        if name.startswith("top 10"):
            show(name, figure, value < 5, "5 ms")
        else:
            show(name, figure, value <= LEEWAY * TIMES * small[name], f"{LEEWAY * TIMES}x")


if __name__ == "__main__":
    main()
