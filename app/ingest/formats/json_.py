"""JSON documents and JSON lines, with the reviews at the top or wrapped in a list."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from app.errors import InvalidError, TooLargeError
from app.ingest.formats.records import TOO_DEEP, Record, tabulate
from app.ingest.formats.table import Damage, Table
from app.ingest.formats.text import lines_of
from app.ingest.limits import MAX_TEXT_LENGTH

WRAPPERS = {"reviews", "data", "items", "products", "results", "result", "records", "rows"}


def is_json_lines(text: str) -> bool:
    """Tell whether one of the first lines is an object by itself, and not part of a document."""
    head = [line.rstrip() for line in islice(lines_of(text), 5)]
    if any(line.endswith(("[", "{")) for line in head[:1]) or text.startswith("["):
        return False
    return any(line.startswith(('{"', "{'", "{ ")) and line.endswith(("}", "},")) for line in head)


def read_json(name: str, text: str) -> Table:
    """Read one document. Its records are numbered, since it may well be a single line."""
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise TooLargeError(TOO_DEEP) from None
    except ValueError as error:
        raise InvalidError(f"it is not valid JSON ({error})") from None
    damage: list[Damage] = []
    records = _objects(enumerate(_unwrap(document), 1), damage)
    return Table(name, *tabulate(records), "record", damage)


def read_json_lines(name: str, text: str) -> Table:
    """Read an object from each line. A damaged line costs only itself."""
    values = (
        (number, value)
        for number, line in enumerate(lines_of(text), 1)
        if not line.isspace()
        for value in _unwrap(json_value(line.strip().removesuffix(",")) or line)
    )
    damage: list[Damage] = []
    return Table(name, *tabulate(_objects(values, damage)), "line", damage)


def json_object(cell: str) -> dict[str, Any] | None:
    """Return the object that a cell holds as JSON, if it does."""
    value = json_value(cell)
    return value if isinstance(value, dict) else None


def json_value(cell: str) -> object:
    """Return what a cell or a line holds as JSON, or as pandas and Amazon print it. Else None."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell, strict=False)
    if cell.startswith(("{'", "['", "[['")) and len(cell) <= MAX_TEXT_LENGTH:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(cell)))
    return None


def _objects(
    values: Iterator[tuple[int, Any]], damage: list[Damage]
) -> Iterator[tuple[int, Record]]:
    for number, value in values:
        if isinstance(value, dict):
            yield number, value
        else:
            damage.append(
                Damage(
                    number, "not a whole JSON object", str(value).encode(errors="replace").decode()
                )
            )


def _unwrap(value: Any, depth: int = 3) -> Iterator[Any]:
    """Yield the records in a value. Reviews listed inside an item take that item's fields."""
    if isinstance(value, list) and depth:
        for element in value:
            yield from _unwrap(element, depth - 1) if isinstance(element, dict) else [element]
    elif depth and (key := _wrapper(value)):
        item = {f"item.{name}": field for name, field in value.items() if name != key}
        for record in _unwrap(value[key], depth):
            if key.lower() == "reviews" and isinstance(record, dict):
                record = record | item
            yield record
    else:
        yield value


def _wrapper(value: Any) -> str | None:
    for key, field in value.items() if isinstance(value, dict) else ():
        if isinstance(field, list | dict) and str(key).lower() in WRAPPERS:
            return str(key)
    return None
