"""Everything that the files hold, read and settled before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import polars as pl

from app.errors import InvalidError
from app.ingest.cells import tidy
from app.ingest.formats.table import Table
from app.ingest.item_rows import read_items
from app.ingest.mapping import is_catalogue, is_unrelated, item_columns, review_columns
from app.ingest.options import ImportOptions
from app.ingest.reading import files_in, read_tables
from app.ingest.review_rows import ReviewRows, read_reviews
from app.ingest.sources import Source


@dataclass
class Intake:
    """Tables of reviews and of items."""

    reviews: list[ReviewRows] = field(default_factory=list)
    catalogues: list[tuple[Source, pl.DataFrame]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[Source]:
        """Every table, reviews first."""
        return [rows.source for rows in self.reviews] + [source for source, _ in self.catalogues]


def read_files(
    paths: Sequence[Path], options: ImportOptions, max_bytes: int, items: Sequence[Path] = ()
) -> Intake:
    """Read files and folders. `items` are catalogues; so is any other table that looks like one."""
    intake = Intake()
    catalogues = files_in(items)
    for path in dict.fromkeys([*files_in(paths), *catalogues]):
        own = options.model_copy(update={"catalogue": True}) if path in catalogues else options
        try:
            with path.open("rb") as file:
                _add_file(intake, path.name, file, own, max_bytes)
        except OSError as error:
            raise InvalidError(f"Cannot read {path}: {str(error.strerror).lower()}.") from None
    return _with_rows(intake)


def read_upload(name: str, file: BinaryIO, options: ImportOptions, max_bytes: int) -> Intake:
    """Read one open file."""
    intake = Intake()
    _add_file(intake, name, file, options, max_bytes)
    return _with_rows(intake)


def _with_rows(intake: Intake) -> Intake:
    if not intake.sources:
        raise InvalidError(f"There are no rows in {', '.join(intake.skipped[:10])}.")
    return intake


def _add_file(
    intake: Intake, name: str, file: BinaryIO, options: ImportOptions, max_bytes: int
) -> None:
    tables = list(map(tidy, read_tables(name, file, max_bytes, options.named_columns)))
    unrelated = [table.name for table in tables if is_unrelated(table.cells, options)]
    for table in tables:
        if table.name in unrelated and len(unrelated) < len(tables):
            intake.skipped.append(table.name)  # a workbook's notes, say
            continue
        try:
            _add_table(intake, table, options)
        except InvalidError as error:
            raise InvalidError(f"Cannot import {table.name}: {error}.") from None


def _add_table(intake: Intake, table: Table, options: ImportOptions) -> None:
    if table.cells.is_empty():
        if not table.damage:
            intake.skipped.append(table.name)
            return
        line, cause, _ = table.damage[0]
        raise InvalidError(f"no row can be read ({table.unit} {line}: {cause})")
    if options.catalogue or (not options.map and is_catalogue(table.cells)):
        source = Source(table, item_columns(table.cells, options))
        intake.catalogues.append((source, read_items(source)))
    else:
        source = Source(table, review_columns(table.cells, options))
        intake.reviews.append(read_reviews(source, options))
