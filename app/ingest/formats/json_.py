"""JSON documents and JSON lines."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from app.errors import InvalidError, TooLargeError
from app.ingest.formats.envelopes import records_in
from app.ingest.formats.records import TOO_DEEP, Record, tabulate, whole_characters
from app.ingest.formats.table import Damage, Table
from app.ingest.formats.text import lines_of
from app.ingest.limits import MAX_TEXT_LENGTH

JSON_START = re.compile(r"(?:\s*+(?://|#).*+)*+\s*+(?=\{|\[\s*[\[\]{])")
"""Comments may stand above the first value."""

_DECODER = json.JSONDecoder(strict=False)  # people leave real line breaks in strings
_NEXT_VALUE = re.compile(r"[^\s,]")
_OBJECT_LINE = re.compile(r"""\{\s*["'].*\},?\s*""")


def is_json_lines(text: str) -> bool:
    """Tell whether one of the first lines is an object by itself, and not part of a document."""
    head = list(islice((line for line in lines_of(text) if not line.isspace()), 5))
    if text.startswith("[") or head[0].rstrip().endswith(("[", "{")):
        return False
    several = len(head) > 1 or text.startswith("{'")
    return several and any(map(_OBJECT_LINE.fullmatch, head))


def read_json(name: str, text: str, start: int) -> Table:
    """Read one document, or several in a row. Records are numbered: it may all be one line."""
    values = []
    try:
        while following := _NEXT_VALUE.search(text, start):
            value, start = _DECODER.raw_decode(text, following.start())
            values.append(value)
    except RecursionError:
        raise TooLargeError(TOO_DEEP) from None
    except ValueError as error:
        raise InvalidError(f"it is not valid JSON ({error})") from None
    damage: list[Damage] = []
    records = (record for value in values for record in records_in(value))
    return Table(name, *tabulate(_objects(enumerate(records, 1), damage)), "record", damage)


def read_json_lines(name: str, text: str) -> Table:
    """Read an object from each line. A damaged line costs only itself."""
    values = (
        (number, value)
        for number, line in enumerate(lines_of(text), 1)
        if not line.isspace()
        for value in records_in(_line_value(line))
    )
    damage: list[Damage] = []
    return Table(name, *tabulate(_objects(values, damage)), "line", damage)


def json_object(cell: str) -> dict[str, Any] | None:
    """Return the object that a cell holds as JSON, if it does."""
    value = json_value(cell)
    return value if isinstance(value, dict) else None


def json_value(cell: str) -> object:
    """Return what a cell or a line holds as JSON, or as pandas and Amazon print it. Else None."""
    try:
        return _DECODER.decode(cell)
    except (ValueError, RecursionError):
        return _python_literal(cell)


def _line_value(line: str) -> object:
    """Return a line's value, or the line itself if it is damaged."""
    line = line.strip().removesuffix(",")
    try:
        return _DECODER.decode(line)
    except ValueError:
        return _python_literal(line) or line
    except RecursionError:
        raise TooLargeError(TOO_DEEP) from None


def _python_literal(cell: str) -> object:
    if cell.startswith(("{'", '{"', "['", "[['")) and len(cell) <= MAX_TEXT_LENGTH:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(cell)))
    return None


def _objects(
    values: Iterable[tuple[int, Any]], damage: list[Damage]
) -> Iterator[tuple[int, Record]]:
    for number, value in values:
        if isinstance(value, dict):
            yield number, value
        else:
            text = "" if isinstance(value, list) else whole_characters(str(value))
            damage.append(Damage(number, "not a whole JSON object", text))
