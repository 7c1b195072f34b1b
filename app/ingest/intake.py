"""Everything that the files hold, read and settled before anything is written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from app.errors import InvalidError
from app.ingest.cells import tidy
from app.ingest.formats.table import Table
from app.ingest.item_rows import ItemRows, read_items
from app.ingest.mapping import is_catalogue, is_unrelated, item_columns, review_columns
from app.ingest.options import ImportOptions
from app.ingest.reading import read_tables
from app.ingest.review_rows import ReviewRows, read_reviews
from app.ingest.sources import Source

_DATA_FILE = re.compile(
    r"[^~].*\.(csv|tsv|txt|dat|json|jsonl|ndjson|parquet|xlsx|xlsm|xls|ods)(\.gz)?", re.IGNORECASE
)


@dataclass
class Intake:
    """Tables of reviews and of items, and the names of those that hold neither."""

    reviews: list[ReviewRows] = field(default_factory=list)
    catalogues: list[ItemRows] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[Source]:
        """Every table, reviews first."""
        return [rows.source for rows in self.reviews] + [rows.source for rows in self.catalogues]


def read_files(
    paths: Sequence[Path], options: ImportOptions, max_bytes: int, items: Sequence[Path] = ()
) -> Intake:
    """Read files and folders. `items` are catalogues; so is any other table that looks like one."""
    intake, seen = Intake(), set[Path]()
    as_catalogue = options.model_copy(update={"catalogue": True})
    # Catalogues go first, since one may also lie in a folder of reviews.
    for path, own in [*((each, as_catalogue) for each in items), *((p, options) for p in paths)]:
        tables = []
        for name, file in _files_at(path):
            if file.resolve() not in seen:
                seen.add(file.resolve())
                tables += _read_file(name, file, own, max_bytes)
        _add_tables(intake, tables, own)
    return _with_rows(intake)


def read_upload(name: str, file: BinaryIO, options: ImportOptions, max_bytes: int) -> Intake:
    """Read one open file."""
    intake = Intake()
    tables = read_tables(name, file, max_bytes, options.named_columns, options.rating_columns)
    _add_tables(intake, list(map(tidy, tables)), options)
    return _with_rows(intake)


def _files_at(path: Path) -> Iterator[tuple[str, Path]]:
    """Yield a file, or the data files in and below a folder, each with a name to report it by."""
    if not path.is_dir():
        yield path.name, path
        return
    found = [
        inner
        for inner in sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
        if _DATA_FILE.fullmatch(inner.name) and not any(part[0] == "." for part in inner.parts)
    ]
    if not found:
        raise InvalidError(f"The folder {path} holds no CSV, Excel, JSON or Parquet file.")
    yield from ((inner.as_posix(), path / inner) for inner in found)


def _read_file(name: str, path: Path, options: ImportOptions, max_bytes: int) -> list[Table]:
    name = name.encode(errors="replace").decode()  # a file's name need not be Unicode
    try:
        with path.open("rb") as file:
            tables = read_tables(
                name, file, max_bytes, options.named_columns, options.rating_columns
            )
            return list(map(tidy, tables))
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {str(error.strerror).lower()}.") from None


def _add_tables(intake: Intake, tables: Sequence[Table], options: ImportOptions) -> None:
    """Add a file's or a folder's tables. Beside real ones, notes and read-mes are skipped."""
    unrelated = [is_unrelated(table.cells, options) for table in tables]
    any_related = not all(unrelated)
    for table, is_aside in zip(tables, unrelated, strict=True):
        if (is_aside and any_related) or (table.cells.is_empty() and not table.damage):
            intake.skipped.append(table.name)
            continue
        try:
            _add_table(intake, table, options)
        except InvalidError as error:
            raise InvalidError(f"Cannot import {table.name}: {error}.") from None


def _add_table(intake: Intake, table: Table, options: ImportOptions) -> None:
    if table.cells.is_empty():
        line, cause, _ = table.damage[0]
        raise InvalidError(f"no row can be read ({table.unit} {line}: {cause})")
    if options.catalogue or is_catalogue(table.cells, options):
        source = Source(table, item_columns(table.cells, options), [*table.notes])
        intake.catalogues.append(read_items(source))
    else:
        source = Source(table, review_columns(table.cells, options), [*table.notes])
        intake.reviews.append(read_reviews(source, options))


def _with_rows(intake: Intake) -> Intake:
    if not intake.sources:
        raise InvalidError(f"There are no rows in {', '.join(intake.skipped[:10])}.")
    return intake
