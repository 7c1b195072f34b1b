"""CSV, TSV and their kin. A stray quote costs at most its own row."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice

import polars as pl

from app.errors import InvalidError
from app.ingest.formats.decimal_commas import DecimalCommas
from app.ingest.formats.header import SEARCHED_ROWS, Header, find_header
from app.ingest.formats.table import CHUNK_ROWS, Damage, Table, check_shape, distinct_names
from app.ingest.formats.text import lines_of
from app.ingest.numbers import read_rating
from app.ingest.spreadsheets import ESCAPED

SEPARATORS = "\t;,|"
MAX_REREADS = 20  # times the file's length; unbounded, unclosed quotes would take quadratic time
# What may lie between a cell's quotes: bare quotes, only doubled ones, or even `",` as well.
_QUOTED_TEXT = (".*?", '(?:[^"]|"")*+', ".*")

csv.field_size_limit(2**31 - 1)  # long cells are refused later, by row and with a cause


def read_delimited(name: str, text: str, mapped: Collection[str], rated: Collection[str]) -> Table:
    """Read the table below the header, with the separator that makes most sense of it."""
    head = list(islice(lines_of(text), SEARCHED_ROWS))
    layouts = {separator: _layout(head, separator, mapped) for separator in SEPARATORS}
    separator = max(layouts, key=lambda separator: layouts[separator][0])
    _, header, skipped, names = layouts[separator]
    check_shape(0, header.width)

    commas = None
    if separator == ",":
        first = list(csv.reader(head[skipped:], skipinitialspace=True))
        uncut = first if len(head) < SEARCHED_ROWS else first[:-1]
        commas = DecimalCommas(names, rated, uncut)
    rows = _Rows(text, separator, header.width, skipped, commas, trusted=ESCAPED in names)
    schema = dict.fromkeys(distinct_names(names), pl.String)
    chunks, stream = [pl.DataFrame(schema=schema)], iter(rows)
    while chunk := list(islice(stream, CHUNK_ROWS)):
        check_shape(len(rows.starts), header.width)
        chunks.append(pl.DataFrame(list(zip(*chunk, strict=True)), schema, orient="col"))
    return Table(
        name, pl.concat(chunks), pl.Series(rows.starts, dtype=pl.Int64), "line", rows.damage
    )


def _layout(
    head: list[str], separator: str, mapped: Collection[str]
) -> tuple[tuple[int, int, int], Header, int, list[str]]:
    """Return how well the separator fits, the header, the lines up to its end, and its names."""
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    rows, ends = zip(*((row, reader.line_num) for row in reader), strict=True)
    header = find_header(rows, mapped)
    full_rows = sum(len(row) == header.width > 1 for row in rows)
    fit = (header.known_names, full_rows, header.width)
    if header.row is None:
        return fit, header, 0, [""] * header.width
    return fit, header, ends[header.row], rows[header.row]


class _Rows:
    """Rows of `width` cells. After a quoting fault, reading resumes on the fault's second line."""

    def __init__(
        self,
        text: str,
        separator: str,
        width: int,
        skipped: int,
        commas: DecimalCommas | None,
        *,
        trusted: bool,
    ):
        self.starts: list[int] = []
        self.damage: list[Damage] = []
        self._unread = islice(lines_of(text), skipped, None)
        self._given_back: deque[str] = deque()
        self._taken: list[str] = []
        self._line = skipped + 1
        self._separator, self._width = separator, width
        self._commas = commas
        self._trusted = trusted  # we wrote the file, so its quotes mean what they say
        self._patience = MAX_REREADS * len(text)
        self._reader = self._new_reader()

    def __iter__(self) -> Iterator[list[str]]:
        while (row := self._next_row()) is not None:
            if self._commas and (cause := self._commas.fault(row, self._taken)):
                self.damage.append(Damage(self._line, cause, "".join(self._taken)))
            elif len(row) == self._width:
                self.starts.append(self._line)
                yield row
            elif "".join(row[self._width :]).strip():
                cause = (
                    f"{len(row)} cells, where the header has {self._width}; "
                    f"a cell that holds {self._separator!r} needs quotes"
                )
                self.damage.append(Damage(self._line, cause, "".join(self._taken)))
            elif row:
                self.starts.append(self._line)
                yield row[: self._width] + [""] * (self._width - len(row))
            self._line += len(self._taken)
            self._taken.clear()

    def _new_reader(self) -> Iterator[list[str]]:
        lines = iter(self._take_line, "")
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)

    def _next_row(self) -> list[str] | None:
        try:
            row = next(self._reader, None)
        except csv.Error:
            return self._first_line_alone()
        if row and len(self._taken) > 1 and not self._trusted and self._ran_on(row):
            return self._first_line_alone()
        return row

    def _ran_on(self, row: list[str]) -> bool:
        """Tell whether an unclosed quote, and not a cell's line breaks, made a row span lines.

        A later `12"` closes such a quote and leaves valid CSV, in which the rows between are lost.
        What gives them away is that each line is a whole row, with a number in the same column.
        """
        first = self._split_loosely(self._taken[0])
        if len(first) != self._width or len(row) != self._width:
            return len(first) == self._width
        numeric = [place for place, cell in enumerate(first) if read_rating(cell)]
        others = (self._split_loosely(line) for line in self._taken[1:] if not line.isspace())
        return all(
            len(other) == self._width and any(read_rating(other[place]) for place in numeric)
            for other in others
        )

    def _take_line(self) -> str:
        line = self._given_back.popleft() if self._given_back else next(self._unread, "")
        self._taken.append(line)
        return line

    def _first_line_alone(self) -> list[str]:
        self._patience -= sum(map(len, self._taken))
        if self._patience < 0:
            raise InvalidError(f"too many quotes are never closed, as on line {self._line}")
        self._given_back.extendleft(reversed(self._taken[1:]))
        del self._taken[1:]
        self._reader = self._new_reader()  # the old one may have met the end of the file
        return self._split_loosely(self._taken[0])

    def _split_loosely(self, line: str) -> list[str]:
        """Split a line in which some quotes are part of the text."""
        separator = re.escape(self._separator)
        line = line.rstrip("\r\n") + self._separator
        for quoted in _QUOTED_TEXT:
            cell = re.compile(f' *+"({quoted})" *+{separator}|([^{separator}]*+){separator}')
            row = [
                found[2] if found[1] is None else re.sub(r'["\\]"', '"', found[1])
                for found in islice(cell.finditer(line), 2 * self._width)
            ]
            if len(row) == self._width:
                break
        return row
