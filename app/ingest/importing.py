"""Import files: read them whole, then write in short transactions.

Every row's id follows from its file, so an interrupted import can simply be run again.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import polars as pl

from app.ingest.identity import content_id
from app.ingest.intake import Intake, read_files
from app.ingest.item_rows import as_items, without_html
from app.ingest.options import ImportOptions
from app.ingest.records import Item, Outcome, Review
from app.ingest.report import Counts, Report, file_report
from app.ingest.rescaling import settle_scale
from app.ingest.review_rows import ReviewRows
from app.ingest.sources import Source
from app.ingest.writing import keep_scale, plan_items, plan_reviews
from app.store import site, writes
from app.store.database import Database

BATCH_ROWS = 20_000  # a fraction of a second, for which other writers wait

Progress = Callable[[float], None]


def import_files(
    database: Database, paths: Sequence[Path], options: ImportOptions, items: Sequence[Path] = ()
) -> Report:
    """Import reviews and catalogues from files and folders."""
    intake = read_files(paths, options, database.settings.max_import_bytes, items)
    return store_intake(database, intake, options)


def store_intake(
    database: Database, intake: Intake, options: ImportOptions, progress: Progress | None = None
) -> Report:
    """Write what was read. `progress` hears the share of reviews done, and may raise to stop."""
    transaction = database.read if options.dry_run else database.write
    with transaction() as connection:
        scale, tables = settle_scale(intake.reviews, options, site.scale(connection))
        if scale and not options.dry_run:
            keep_scale(connection, scale)

    item_counts = Counter[str]()
    catalogues = [source for source, _ in intake.catalogues]
    for batch in _batches([rows for _, rows in intake.catalogues], "item_id"):
        parts = batch.partition_by("source")
        items = [item for part in parts for item in as_items(catalogues[part["source"][0]], part)]
        with transaction() as connection:
            changes = plan_items(connection, items)
            if not options.dry_run:
                writes.save_items(connection, changes.new + changes.edits)
        item_counts += _tally(catalogues, batch, changes.outcomes)

    counts = Counter[str]()
    sources = [rows.source for rows in tables]
    total = sum(rows.frame.height for rows in tables)
    for batch in _batches([_with_ids(rows.frame) for rows in tables], "review_id"):
        assert scale  # there is one as soon as there is a rating
        reviews = list(as_reviews(batch))
        with transaction() as connection:
            plan = plan_reviews(connection, reviews, scale)
            if not options.dry_run:
                writes.save_reviews(connection, plan.new, plan.edits)
        counts += _tally(sources, batch, plan.outcomes)
        if progress:
            progress(counts.total() / total)
    if not options.dry_run:
        _fill_in_titles(database, tables)

    counts["rejected"] = sum(source.rejected_count for source in sources)
    item_counts["rejected"] = sum(source.rejected_count for source in catalogues)
    return Report(
        **counts,
        items=Counts(**item_counts),
        scale=scale,
        dry_run=options.dry_run,
        files=[file_report(source) for source in intake.sources],
        skipped=intake.skipped,
    )


def as_reviews(frame: pl.DataFrame) -> Iterator[Review]:
    """Yield a review for each row of a `ReviewRows` frame."""
    for part in frame.iter_slices(BATCH_ROWS):
        *fields, marks = (part[name].to_list() for name in Review._fields)
        yield from map(Review, *fields, (cell and json.loads(cell) for cell in marks))


def _with_ids(frame: pl.DataFrame) -> pl.DataFrame:
    """Name reviews by their content. Identical anonymous rows may be different people's."""
    if not frame["review_id"].has_nulls():
        return frame
    ids = pl.concat(
        pl.Series(map(content_id, as_reviews(part)), dtype=pl.String)
        for part in frame.iter_slices(BATCH_ROWS)
    )
    repeat = pl.int_range(pl.len()).over("content")
    another = pl.col("user_id").is_null() & (repeat > 0)
    made = pl.when(another).then(pl.format("{}-{}", "content", repeat)).otherwise("content")
    return (
        frame.with_columns(content=ids).with_columns(pl.coalesce("review_id", made)).drop("content")
    )


def _batches(frames: Sequence[pl.DataFrame], key: str) -> Iterator[pl.DataFrame]:
    """Yield rows in order, except that a repeated key joins the batch of its first row."""
    if not frames:
        return
    rows = pl.concat(frame.with_columns(source=number) for number, frame in enumerate(frames))
    batch = pl.col("position").first().over(key).alias("batch") // BATCH_ROWS
    positions = rows.select(key).with_row_index("position").select("position", batch)
    for members in positions.partition_by("batch"):
        yield rows[members["position"]]


def _tally(sources: list[Source], batch: pl.DataFrame, outcomes: list[Outcome]) -> Counter[str]:
    for source, row, outcome in zip(batch["source"], batch["row"], outcomes, strict=True):
        if outcome.cause:
            sources[source].rejected[row] = outcome.cause
    return Counter(outcome.status for outcome in outcomes)


def _fill_in_titles(database: Database, tables: Sequence[ReviewRows]) -> None:
    """Give untitled items the title that their reviews' rows hold."""
    titles: dict[str, str] = {}
    for source, frame, _ in tables:
        pairs = frame.select("item_id", title=source.column("item_title").gather(frame["row"]))
        stored = pairs.filter(~frame["row"].is_in(list(source.rejected))).drop_nulls()
        titles |= stored.unique("item_id", keep="last").iter_rows()
    with database.write() as connection:
        untitled = [
            item for item in writes.find_items(connection, titles).values() if not item.title
        ]
        named = [Item(item.item_id, without_html(titles[item.item_id])) for item in untitled]
        writes.save_items(connection, plan_items(connection, named).edits)
