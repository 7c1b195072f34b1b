"""Import files: read them whole, then write in short transactions.

Every row's id follows from its file, so an interrupted import can simply be run again.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from sqlalchemy import Connection

from app.ingest.accounting import file_report
from app.ingest.identity import with_content_ids
from app.ingest.intake import Intake, read_files
from app.ingest.item_rows import ItemRows, as_items, titles_in_reviews
from app.ingest.options import ImportOptions
from app.ingest.records import Outcome
from app.ingest.report import Counts, Report
from app.ingest.rescaling import settle_scale
from app.ingest.review_rows import ReviewRows, as_reviews
from app.ingest.sources import Source
from app.ingest.writing import keep_scale, plan_items, plan_reviews
from app.store import site, writes
from app.store.bulk import expect_bulk
from app.store.database import Database
from models_core.reviews import Scale

# Other writers wait for a batch, so it should be small. But a commit rewrites every page of an
# index that the batch touched, so with ever more batches the work would grow quadratically.
BATCHES = 16
SMALLEST_BATCH, LARGEST_BATCH = 20_000, 250_000

Progress = Callable[[float], None]
"""Hears the share of the reviews that is done, and may raise to stop the import."""


def import_files(
    database: Database, paths: Sequence[Path], options: ImportOptions, items: Sequence[Path] = ()
) -> Report:
    """Import reviews and catalogues from files and folders."""
    intake = read_files(paths, options, database.settings.max_import_bytes, items)
    return store_intake(database, intake, options)


def store_intake(
    database: Database, intake: Intake, options: ImportOptions, progress: Progress = lambda _: None
) -> Report:
    """Write what was read, or in a dry run find out what writing it would do."""
    run = _Run(database, dry=options.dry_run)
    scale, tables = run.settle_scale(intake.reviews, options)
    items = run.store_items(intake.catalogues)
    reviews = run.store_reviews(tables, scale, progress) if scale else Counter()
    run.store_titles(tables)
    return Report(
        **_with_rejected(reviews, tables),
        items=Counts(**_with_rejected(items, intake.catalogues)),
        scale=scale,
        dry_run=options.dry_run,
        files=[file_report(source) for source in intake.sources],
        skipped=intake.skipped,
    )


class _Run:
    """The steps of an import. A dry run takes them all, and leaves out only the saving."""

    def __init__(self, database: Database, *, dry: bool) -> None:
        self._database, self._dry = database, dry

    def settle_scale(
        self, tables: Sequence[ReviewRows], options: ImportOptions
    ) -> tuple[Scale | None, list[ReviewRows]]:
        with self._transaction() as connection:
            scale, rescaled = settle_scale(tables, options, site.scale(connection))
            if scale and not self._dry:
                keep_scale(connection, scale)
        return scale, rescaled

    def store_items(self, tables: Sequence[ItemRows]) -> Counter[str]:
        counts, sources = Counter[str](), [rows.source for rows in tables]
        for batch in _batches([rows.frame for rows in tables], "item_id"):
            parts = batch.partition_by("source")
            items = [item for part in parts for item in as_items(sources[part["source"][0]], part)]
            with self._transaction() as connection:
                plan = plan_items(connection, items)
                if not self._dry:
                    writes.save_items(connection, plan.new + plan.edits)
            counts += _tally(sources, batch, plan.outcomes)
        return counts

    def store_reviews(
        self, tables: Sequence[ReviewRows], scale: Scale, progress: Progress
    ) -> Counter[str]:
        counts, sources = Counter[str](), [rows.source for rows in tables]
        total = sum(rows.frame.height for rows in tables)
        for batch in _batches([with_content_ids(rows.frame) for rows in tables], "review_id"):
            progress(counts.total() / total)
            reviews = as_reviews(batch)
            with self._transaction() as connection:
                plan = plan_reviews(connection, reviews, scale)
                if not self._dry:
                    writes.save_reviews(connection, plan.new, plan.edits)
            counts += _tally(sources, batch, plan.outcomes)
        return counts

    def store_titles(self, tables: Sequence[ReviewRows]) -> None:
        """Give untitled items the title that their reviews' rows hold."""
        titled = [] if self._dry else titles_in_reviews(tables)
        for start in range(0, len(titled), SMALLEST_BATCH):
            batch = titled[start : start + SMALLEST_BATCH]
            with self._transaction() as connection:
                held = writes.find_items(connection, [item.item_id for item in batch])
                untitled = {item_id for item_id, item in held.items() if not item.title}
                plan = plan_items(connection, [item for item in batch if item.item_id in untitled])
                writes.save_items(connection, plan.edits)

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._database.read() if self._dry else self._database.write() as connection:
            if not self._dry:
                expect_bulk(connection)
            yield connection


def _batches(frames: Sequence[pl.DataFrame], key: str) -> Iterator[pl.DataFrame]:
    """Yield rows in order, except that a repeated key joins the batch of its first row."""
    if not frames:
        return
    rows = pl.concat(frame.with_columns(source=number) for number, frame in enumerate(frames))
    size = min(max(rows.height // BATCHES + 1, SMALLEST_BATCH), LARGEST_BATCH)
    batch = pl.col("position").first().over(key).alias("batch") // size
    positions = rows.select(key).with_row_index("position").select("position", batch)
    for members in positions.partition_by("batch"):
        yield rows[members["position"]]


def _tally(sources: list[Source], batch: pl.DataFrame, outcomes: list[Outcome]) -> Counter[str]:
    """Count a batch's outcomes, and tell each source which of its rows were rejected."""
    counts = Counter[str](outcome.status for outcome in outcomes)
    if counts["rejected"]:
        for source, row, outcome in zip(batch["source"], batch["row"], outcomes, strict=True):
            if outcome.cause:
                sources[source].rejected[row] = outcome.cause
    return counts


def _with_rejected(counts: Counter[str], tables: Sequence[ReviewRows | ItemRows]) -> dict[str, int]:
    """The sources know of every rejected row, also of those that never reached a batch."""
    return {**counts, "rejected": sum(rows.source.rejected_count for rows in tables)}
