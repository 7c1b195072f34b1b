"""Find the header of a table that may have a title above it, or no header at all."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from app.ingest.limits import MAX_COLUMNS
from app.ingest.names import is_usual_name, words
from app.ingest.numbers import read_rating

SEARCHED_ROWS = 50

Row = Sequence[str | None]


class Header(NamedTuple):
    """Where a table starts."""

    known_names: int
    width: int
    row: int | None  # None when the first row is already data


def find_header(rows: Sequence[Row], mapped: Collection[str]) -> Header:
    """Return the row with the most usual or `mapped` names, else the first that holds no number."""
    wanted = {words(name) for name in mapped if not name.isdigit()}
    filled = [[cell for cell in row[:MAX_COLUMNS] if cell and cell.strip()] for row in rows]
    known = [sum(words(cell) in wanted or is_usual_name(cell) for cell in row) for row in filled]
    if max(known, default=0) >= 2:
        rivals = [position for position, count in enumerate(known) if count == max(known)]
        best = next((each for each in rivals if _above_data(each, filled, known)), rivals[0])
        return Header(known[best], len(rows[best]), best)
    for position, row in enumerate(filled):
        if len(row) > 1 and any(map(read_rating, row)):
            return Header(0, max(map(len, rows)), None)
        if len(row) > 1 or known[position]:
            return Header(known[position], len(rows[position]), position)
    return Header(0, 1, None)


def _above_data(position: int, filled: Sequence[Row], known: Sequence[int]) -> bool:
    """A title can hold usual names too, but then the next row is a header, and not data."""
    below = next((each for each in range(position + 1, len(filled)) if filled[each]), None)
    return below is not None and known[below] < known[position]
