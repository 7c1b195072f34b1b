"""How fast ranking is, and whether asking for an aspect gets it.

    uv run python benchmarks/ranking.py speed CORPUS
    uv run python benchmarks/ranking.py asking CORPUS

CORPUS is a folder with a train.parquet, and perhaps an items.parquet and an aspects.tsv. `asking`
also needs item_aspects.parquet, each item's mean marks by aspect, which training never sees.
"""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
import typer

from app.cli.tables import print_table
from models_core.aspects.seeds import parse_seeds
from models_core.fold_in import visitor
from models_core.model import Model, User
from models_core.ranking.fitting import TOP
from models_core.recommendation import recommend, search_items, similar_items
from models_core.reviews import UNKNOWN, Listing, Reviews, Scale
from models_core.training import Progress, TrainingSettings, train
from models_core.warm_up import warm_up

CALLS = 500
BUSY_USER = 5_000  # reviews

Argument = TypeVar("Argument")
commands = typer.Typer(help=__doc__, add_completion=False)


class Site(NamedTuple):
    """A corpus and the model that was trained on it."""

    item_ids: list[str]
    catalogue: list[Listing]
    reviews: Reviews
    model: Model
    ranking_seconds: float


@commands.command()
def speed(corpus: Path) -> None:
    """Time the training's ranking phase, and each kind of list."""
    site = trained(corpus)
    print(f"Learning to rank: {site.ranking_seconds:.1f} s")
    time_lists(site.model, site.reviews)


@commands.command()
def asking(corpus: Path) -> None:
    """Show the marks that reviewers gave the top ten, for a visitor who asks for each aspect."""
    site = trained(corpus)
    model, nothing = site.model, site.reviews.take(np.zeros(0, np.int64))
    marked = pl.read_parquet(corpus / "item_aspects.parquet")
    names = marked.columns[1:]
    marks = np.full((len(site.item_ids), len(names)), np.nan)
    marks[numbers_of(marked["item_id"], site.item_ids)] = marked[names].to_numpy()
    allowed = np.isfinite(marks).all(axis=1)
    contrasts = marks - marks.mean(axis=1, keepdims=True)

    def cell(user: User, column: int) -> str:
        top = [each.item for each in recommend(model, user, allowed, TOP)]
        lead = contrasts[top, column].mean() - contrasts[allowed, column].mean()
        return f"{marks[top, column].mean():.2f} ({lead:+.2f})"

    rows = []
    for column, name in enumerate(names):
        weights = {[aspect.name for aspect in model.aspects].index(name): 1.0}
        weighing = visitor(model, nothing, aspect_weights=weights)
        people = model.average_user, weighing, visitor(model, nothing, query=f"good {name}")
        known = np.sort(marks[allowed, column])
        cells = [cell(user, column) for user in people]
        rows.append([name, f"{known.mean():.2f}", *cells, f"{known[-TOP:].mean():.2f}"])
    print_table(["aspect", "all items", "not asking", "by weight", "by query", "best ten"], rows)
    print("In brackets: how far that mark exceeds the items' other marks, beyond the usual gap.")


def time_lists(model: Model, reviews: Reviews) -> None:
    """Print the time of a top ten, for another user, item or query at each call."""
    warm_up(model)
    rng, count = np.random.default_rng(0), len(model.ranker.shelf.codes)
    allowed = np.ones(count, np.bool_)
    rows = rng.integers(len(reviews), size=CALLS)
    named = np.flatnonzero(np.diff(model.ranker.grades.starts))
    histories = filter(None, map(model.ranker.history, rng.choice(named, CALLS).tolist()))
    users = [model.average_user._replace(history=history) for history in histories]
    many = rng.permutation(count)[:BUSY_USER].astype(np.int32)
    busy = users[0].history._replace(items=many, grades=rng.random(len(many), np.float32))
    queries = [" ".join(reviews.texts[row].split()[:3]) for row in rows]
    askers = [visitor(model, reviews.take(rows[:0]), query=query) for query in queries]

    def top(user: User) -> object:
        return recommend(model, user, allowed, TOP)

    times = {
        "a user": timed(top, users),
        f"a user with {len(many):,} reviews": timed(top, [users[0]._replace(history=busy)] * CALLS),
        "a visitor with a query": timed(top, askers),
        "similar items": timed(
            lambda item: similar_items(model, item, allowed, TOP), reviews.items[rows].tolist()
        ),
        "search": timed(lambda query: search_items(model, query, allowed, TOP), queries),
    }
    print_table([f"{count:,} items", "median µs", "p90 µs"], [[k, *v] for k, v in times.items()])


def timed(call: Callable[[Argument], object], arguments: Sequence[Argument]) -> list[str]:
    """Return the median and the 90th percentile of the thread's CPU time."""
    times = []
    for argument in arguments:
        started = time.thread_time()
        call(argument)
        times.append(time.thread_time() - started)
    return [f"{1e6 * seconds:,.0f}" for seconds in np.percentile(times, [50, 90])]


def trained(corpus: Path) -> Site:
    """Train with the defaults."""
    frame = pl.read_parquet(corpus / "train.parquet")
    item_ids = frame["item_id"].unique(maintain_order=True).to_list()
    listings = {}
    if (corpus / "items.parquet").exists():
        for row in pl.read_parquet(corpus / "items.parquet").iter_rows(named=True):
            categories = tuple(filter(None, [row.get("category")]))
            listings[row["item_id"]] = Listing(row.get("title") or "", categories)
    catalogue = [listings.get(item, Listing()) for item in item_ids]
    reviews = Reviews(
        np.arange(len(frame)),
        np.zeros(len(frame), np.int32),
        (frame["user_id"].rank("dense").cast(pl.Int32) - 1).fill_null(UNKNOWN).to_numpy().copy(),
        numbers_of(frame["item_id"], item_ids),
        frame["rating"].to_numpy().astype(np.float32),
        frame["text"].fill_null("").to_list(),
    )
    aspects = corpus / "aspects.tsv"
    seeds = tuple(parse_seeds(aspects.read_text())) if aspects.exists() else ()
    began: dict[str, float] = {}

    def note(progress: Progress) -> None:
        began.setdefault(progress.phase, time.perf_counter())

    scale = Scale(float(reviews.ratings.min()), float(reviews.ratings.max()))
    model = train(reviews, catalogue, scale, TrainingSettings(seeds=seeds), report=note)
    seconds = began["choosing quotes"] - began["learning to rank"]
    return Site(item_ids, catalogue, reviews, model, seconds)


def numbers_of(ids: pl.Series, known: list[str]) -> np.ndarray:
    """Return the place of each id."""
    return ids.cast(pl.Enum(known)).to_physical().to_numpy().astype(np.int32)


if __name__ == "__main__":
    commands()
