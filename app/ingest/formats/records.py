"""Records with named, perhaps nested, fields laid out as a table."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import polars as pl

from app.errors import TooLargeError
from app.ingest.checks import nested_too_deeply
from app.ingest.formats.table import CHUNK_ROWS, check_shape, plain_name
from app.ingest.limits import MAX_NESTING
from app.ingest.names import is_group_name

TOO_DEEP = f"it is nested more than {MAX_NESTING} deep"

_PADDING = " "  # a column, unlike any plain name, that gives records with no field a row
_AS_JSON = json.JSONEncoder(ensure_ascii=False, default=str).encode
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")

Record = Mapping[str, Any]
Cells = list[str | None]


def tabulate(records: Iterable[tuple[int, Record]]) -> tuple[pl.DataFrame, pl.Series]:
    """Return the cells and the lines of numbered records. A field may first appear in any."""
    chunks, lines = [pl.DataFrame(schema={_PADDING: pl.Null})], list[int]()
    names = set[str]()
    stream = iter(records)
    while chunk := list(islice(stream, CHUNK_ROWS)):
        lines += [line for line, _ in chunk]
        columns = {_PADDING: pl.repeat(None, len(chunk), eager=True)}
        for name, cells in columns_of([record for _, record in chunk]):
            names.add(name)
            check_shape(len(lines), len(names))
            columns[plain_name(name)] = pl.Series(cells, dtype=pl.String)
        chunks.append(pl.DataFrame(columns))
    return pl.concat(chunks, how="diagonal").drop(_PADDING), pl.Series(lines, dtype=pl.Int64)


def columns_of(records: Sequence[Record], group: str = "") -> Iterator[tuple[str, Cells]]:
    """Yield names and cells. `author: {id}` becomes `author.id`; other nesting stays JSON."""
    for key in dict.fromkeys(chain.from_iterable(records)):
        name = whole_characters(f"{group}.{key}" if group else key)
        values = [record.get(key) for record in records]
        kinds = set(map(type, values))
        if kinds & {dict, list} and any(map(nested_too_deeply, values)):
            raise TooLargeError(TOO_DEEP)
        if dict in kinds and is_group_name(name):
            yield from columns_of([each if isinstance(each, dict) else {} for each in values], name)
            values = [None if isinstance(each, dict) else each for each in values]
            if not any(values):
                continue
        yield (
            name,
            [each if type(each) is str and each.isascii() else _cell(each) for each in values],
        )


def whole_characters(text: str) -> str:
    """Sites that shorten a text leave half an emoji at its end."""
    return text if text.isascii() else _HALF_A_CHARACTER.sub("\ufffd", text)


def _cell(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, float):  # pandas writes no value as NaN, and so the id 123 as 123.0
        return None if math.isnan(value) else str(value).removesuffix(".0")
    return whole_characters(_AS_JSON(value) if isinstance(value, dict | list) else str(value))
