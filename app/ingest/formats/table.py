"""What every reader returns, whatever the form of the file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

from app.errors import TooLargeError
from app.ingest.limits import MAX_CELLS, MAX_COLUMNS

CHUNK_ROWS = 20_000  # rows held as Python objects before they are packed into columns


class Damage(NamedTuple):
    """A row that could not be split into cells."""

    line: int
    cause: str
    text: str


@dataclass(frozen=True)
class Table:
    """Cells as strings, so that nothing is guessed before a column's meaning is known."""

    name: str
    cells: pl.DataFrame
    lines: pl.Series  # where each row starts in the file, from 1
    unit: Literal["line", "row", "record"]
    damage: Sequence[Damage] = ()
    notes: Sequence[str] = ()


def no_rows(name: str) -> Table:
    """Return a table with nothing to read, which an import reports as skipped."""
    return Table(name, pl.DataFrame(), pl.Series(dtype=pl.Int64), "row")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that would not fit in memory, before it is built."""
    if columns > MAX_COLUMNS:
        raise TooLargeError(f"it has more than {MAX_COLUMNS:,} columns")
    if rows * columns > MAX_CELLS:
        raise TooLargeError(f"it has more than {MAX_CELLS:,} cells; split it into several files")


def plain_name(name: str) -> str:
    """Return a column's name, in brackets if polars would take it for a pattern."""
    name = name.strip()
    return f"[{name}]" if name == "*" or (name.startswith("^") and name.endswith("$")) else name


def distinct_names(header: Iterable[str | None]) -> list[str]:
    """Name blank columns by their position, and tell repeated names apart."""
    names = [plain_name(name or "") or f"column {place}" for place, name in enumerate(header, 1)]
    while len(set(names)) < len(names):
        counts = Counter(names)
        names = [
            name if counts[name] == 1 else f"{name} ({place})"
            for place, name in enumerate(names, 1)
        ]
    return names


def check_size(size: float, max_bytes: int) -> None:
    """Refuse a file that is, or unpacks to, more than `max_bytes`."""
    if size > max_bytes:
        raise TooLargeError(
            f"it holds more than {max_bytes:,} bytes; split it, or raise JMARS_MAX_IMPORT_BYTES"
        )
