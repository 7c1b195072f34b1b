"""Write the store's reviews and items to files that import as the same store."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import polars as pl

from app.errors import InvalidError
from app.ingest.cells import EXPORTED
from app.ingest.options import scale_flag
from app.ingest.records import Item, Review
from app.ingest.review_rows import MOMENT
from app.ingest.spreadsheets import write_csv
from app.store import exports, site
from app.store.database import Database

Format = Literal["parquet", "jsonl", "csv"]
Rows = list[dict[str, Any]]

_TYPES = {"rating": pl.Float64(), "created_at": MOMENT, "hidden": pl.Boolean()}  # else strings


def export(database: Database, folder: Path, form: Format) -> list[Path]:
    """Write both files as of one moment. They take their names only once both are whole."""
    if any(folder.glob("reviews.*")) or any(folder.glob("items.*")):
        raise InvalidError(f"{folder} holds an export already; choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=folder) as partial:
        reviews, items = Path(partial, f"reviews.{form}"), Path(partial, f"items.{form}")
        with database.read() as connection:
            scale = site.scale(connection)
            mark = f"reviews {scale_flag(scale)}" if scale else "reviews"
            _write(_marked(exports.all_reviews(connection), mark), Review._fields, reviews, form)
            _write(_marked(exports.all_items(connection), "items"), Item._fields, items, form)
        return [path.rename(folder / path.name) for path in (reviews, items)]


def _marked(chunks: Iterable[Sequence[Review | Item]], mark: str) -> Iterator[Rows]:
    return ([record._asdict() | {EXPORTED: mark} for record in chunk] for chunk in chunks)


def _write(chunks: Iterable[Rows], fields: Sequence[str], path: Path, form: Format) -> None:
    if form == "jsonl":
        encode = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat).encode
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{encode(row)}\n" for rows in chunks for row in rows)
    elif form == "csv":
        write_csv(_spooled(chunks, fields, path), path)
    else:
        _spooled(chunks, fields, path).sink_parquet(path)


def _spooled(chunks: Iterable[Rows], fields: Sequence[str], beside: Path) -> pl.LazyFrame:
    """Gather the rows on disk, so that a store of any size takes the same memory."""
    schema = {name: _TYPES.get(name, pl.String()) for name in [*fields, EXPORTED]}
    parts = []
    for number, rows in enumerate(chunks):
        parts.append(beside.with_suffix(f".{number}"))
        columns = {name: [_flat(row[name]) for row in rows] for name in schema}
        pl.DataFrame(columns, schema).write_parquet(parts[-1], compression="lz4")
    return pl.scan_parquet(parts, glob=False) if parts else pl.LazyFrame(schema=schema)


def _flat(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value
