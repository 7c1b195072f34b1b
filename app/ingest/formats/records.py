"""Records with named, perhaps nested, fields laid out as a table."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import polars as pl

from app.errors import TooLargeError
from app.ingest.checks import HALF_A_CHARACTER, nested_too_deeply
from app.ingest.formats.table import CHUNK_ROWS, check_shape
from app.ingest.limits import MAX_NESTING
from app.ingest.names import is_group_name

TOO_DEEP = f"it is nested more than {MAX_NESTING} deep"

Record = Mapping[str, Any]


def tabulate(records: Iterable[tuple[int, Record]]) -> tuple[pl.DataFrame, pl.Series]:
    """Return the cells and the lines of numbered records. A field may first appear in any."""
    chunks, lines = [pl.DataFrame()], list[int]()
    names: dict[str, None] = {}
    stream = iter(records)
    while chunk := list(islice(stream, CHUNK_ROWS)):
        lines += [line for line, _ in chunk]
        rows = [dict(_cells(record)) for _, record in chunk]
        names |= {name: None for row in rows for name in row}
        check_shape(len(lines), len(names))
        columns = {name: [row.get(name) for row in rows] for name in names}
        chunks.append(pl.DataFrame(columns, dict.fromkeys(names, pl.String)))
    return pl.concat(chunks, how="diagonal"), pl.Series(lines, dtype=pl.Int64)


def _cells(record: Record, group: str = "") -> Iterator[tuple[str, str | None]]:
    for key, value in record.items():
        name = _column_name(group, key)
        if isinstance(value, dict | list) and nested_too_deeply(value):
            raise TooLargeError(TOO_DEEP)
        if isinstance(value, dict) and is_group_name(name):
            yield from _cells(value, name)
        else:
            yield name, _cell(value)


@lru_cache(maxsize=4096)
def _column_name(group: str, key: object) -> str:
    return _whole_characters(f"{group}.{key}" if group else str(key))


def _cell(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, float):
        return str(value).removesuffix(".0")  # pandas writes the id 123 as 123.0
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return _whole_characters(str(value))


def _whole_characters(text: str) -> str:
    """Sites that shorten a text leave half an emoji at its end."""
    return text if text.isascii() else HALF_A_CHARACTER.sub("\ufffd", text)
