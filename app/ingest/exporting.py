"""Write the store's reviews and items to files that import as the same store."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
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
    paths = [folder / f"{name}.{form}" for name in ("reviews", "items")]
    if any(path.exists() for path in paths):
        raise InvalidError(f"{folder} holds an export already; choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    reviews, items = partial = [path.with_name(f".{path.name}.partial") for path in paths]
    with database.read() as connection:
        scale = site.scale(connection)
        marked = _marked(exports.all_reviews(connection), scale_flag(scale) if scale else "")
        _write(marked, Review._fields, reviews, form)
        _write(_marked(exports.all_items(connection), "items"), Item._fields, items, form)
    return [written.rename(path) for written, path in zip(partial, paths, strict=True)]


def _marked(chunks: Iterable[Sequence[Review | Item]], mark: str) -> Iterator[Rows]:
    return ([record._asdict() | {EXPORTED: mark} for record in chunk] for chunk in chunks)


def _write(chunks: Iterable[Rows], fields: Sequence[str], path: Path, form: Format) -> None:
    if form == "jsonl":
        encode = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat).encode
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{encode(row)}\n" for rows in chunks for row in rows)
        return
    schema = {name: _TYPES.get(name, pl.String()) for name in [*fields, EXPORTED]}
    frames = (
        pl.DataFrame({name: [_flat(row[name]) for row in rows] for name in schema}, schema)
        for rows in chunks
    )
    frame = pl.concat([pl.DataFrame(schema=schema), *frames])
    if form == "csv":
        write_csv(frame, path)
    else:
        frame.write_parquet(path)


def _flat(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value
