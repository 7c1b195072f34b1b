"""Time `jmars import` against a bare insert, and see how time and memory grow with the rows.

    uv run python benchmarks/importing.py CORPUS [--rows 400000] [--forms parquet csv jsonl]

CORPUS is a folder with a train.parquet. Every import is the whole command in a new process and
an empty embedded store, start-up included.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl

WRITERS = {
    "parquet": pl.DataFrame.write_parquet,
    "csv": pl.DataFrame.write_csv,
    "jsonl": pl.DataFrame.write_ndjson,
}
ORDERS = ["grouped", "shuffled"]  # by item, as published corpora are; or not at all
# The peak of a child process starts from its parent's size, so a small one stands between.
MEASURED = (
    "import os, subprocess, sys;"
    "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "_, status, used = os.wait4(child.pid, 0);"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss);"
    "sys.exit(bool(status))"
)


class Cost(NamedTuple):
    """What a run took."""

    seconds: float
    cpu_seconds: float
    peak_mb: float = 0

    def __str__(self) -> str:
        peak = f", {self.peak_mb:,.0f} MB" if self.peak_mb else ""
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU{peak})"

    def against(self, other: "Cost") -> str:
        """Return how many times as long this took."""
        wall, cpu = self.seconds / other.seconds, self.cpu_seconds / other.cpu_seconds
        return f"{wall:.2f}x ({cpu:.2f}x the CPU)"


def import_file(file: Path, store: Path) -> Cost:
    """Run the real command."""
    environment = {name: value for name, value in os.environ.items() if "JMARS_" not in name}
    command = [sys.executable, "-c", MEASURED, sys.executable, "-m", "app.cli", "import", str(file)]
    started = time.perf_counter()
    used = subprocess.check_output(command, env=environment | {"JMARS_DATA_DIR": str(store)})
    cpu_seconds, peak = map(float, used.split())
    peak_mb = peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6
    return Cost(time.perf_counter() - started, cpu_seconds, peak_mb)


def insert_bare(store: Path) -> Cost:
    """Insert a store's finished rows into a copy of its table and indexes, in one transaction."""
    with closing(sqlite3.connect(store / "jmars.sqlite")) as source:
        schema = source.execute("SELECT sql FROM sqlite_master WHERE tbl_name = 'reviews'")
        statements = [sql for (sql,) in schema if sql]
        rows = source.execute("SELECT * FROM reviews").fetchall()
    with closing(sqlite3.connect(store / "bare.sqlite")) as bare:
        bare.executescript(";".join(statements))
        started, cpu_started = time.perf_counter(), time.process_time()
        bare.executemany(f"INSERT INTO reviews VALUES ({', '.join('?' * len(rows[0]))})", rows)
        bare.commit()
        return Cost(time.perf_counter() - started, time.process_time() - cpu_started)


def many_reviews(corpus: pl.DataFrame, rows: int, order: str) -> pl.DataFrame:
    """Draw texts and ratings from the corpus. Shuffled rows are the worst case for the indexes."""
    random = np.random.default_rng(0)
    drawn = corpus.select("rating", "text")[random.integers(corpus.height, size=rows)]
    reviews = drawn.with_columns(
        user_id="u" + pl.Series(random.integers(rows // 4, size=rows)).cast(pl.String),
        item_id="i" + pl.Series(random.integers(rows // 20, size=rows)).cast(pl.String),
        created_at=pl.Series(random.integers(10**9, 17 * 10**8, size=rows)),
    )
    return reviews.sort("item_id") if order == "grouped" else reviews


def speed(corpus: pl.DataFrame, form: str, repeats: int) -> None:
    """Print the best of several imports beside the best of as many bare inserts."""
    imports, inserts = [], []
    for _ in range(repeats):
        with TemporaryDirectory() as scratch:
            file, store = Path(scratch, f"reviews.{form}"), Path(scratch, "store")
            WRITERS[form](corpus, file)
            imports.append(import_file(file, store))
            inserts.append(insert_bare(store))
    best, bare = min(imports), min(inserts)
    print(f"{corpus.height:,} rows of {form}: {best}; bare insert {bare}; {best.against(bare)}")


def growth(corpus: pl.DataFrame, form: str, rows: int, order: str) -> None:
    """Print the cost of some rows, and of ten times as many."""
    costs = []
    for count in (rows, 10 * rows):
        with TemporaryDirectory() as scratch:
            file, reviews = Path(scratch, f"reviews.{form}"), many_reviews(corpus, count, order)
            WRITERS[form](reviews, file)
            costs.append(import_file(file, Path(scratch, "store")))
            size = reviews.estimated_size() if form == "parquet" else file.stat().st_size
            print(f"{count:,} {order} rows of {form}, {size / 1e6:,.0f} MB unpacked: {costs[-1]}")
    print(f"Ten times the rows: {costs[1].against(costs[0])}")


def main() -> None:
    """Run both measurements for each form."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--forms", nargs="+", choices=WRITERS, default=["parquet"])
    parser.add_argument("--rows", type=int, default=400_000, help="of the smaller growth run")
    parser.add_argument("--orders", nargs="+", choices=ORDERS, default=ORDERS)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    corpus = pl.read_parquet(arguments.corpus / "train.parquet")
    for form in arguments.forms:
        if arguments.repeats:
            speed(corpus, form, arguments.repeats)
        for order in arguments.orders if arguments.rows else ():
            growth(corpus, form, arguments.rows, order)


if __name__ == "__main__":
    main()
