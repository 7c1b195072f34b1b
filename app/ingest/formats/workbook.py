"""Excel workbooks: a table for each visible sheet."""

import re
from collections.abc import Collection
from io import BytesIO
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

import fastexcel
import polars as pl

from app.errors import InvalidError
from app.ingest.formats.header import SEARCHED_ROWS, find_header
from app.ingest.formats.table import Table, check_shape, check_size, distinct_names, no_rows

_CELL_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d+"[^<>]*(?<!/)>')
_CELL_ROW = re.compile(rb' r="[A-Z]{1,3}(\d{1,9})"[^<>]*(?<!/)>')
_SHARED_TEXT = re.compile(rb' t="s"[^<>]*><v>(\d{1,9})<')
_SHARED_TEXTS = "xl/sharedStrings.xml"


def read_workbook(name: str, data: bytes, mapped: Collection[str], max_bytes: int) -> list[Table]:
    """Read the sheets that hold anything. The number 123 becomes "123", a date ISO 8601."""
    try:
        if data.startswith(b"PK"):
            _check_archive(data, max_bytes)
        workbook = fastexcel.read_excel(data)
        sheets = [
            workbook.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
            for sheet in workbook.sheet_names
        ]
        grids = {s.name: s.to_polars() for s in sheets if s.height and s.visible == "visible"}
        hidden = [sheet.name for sheet in sheets if sheet.visible != "visible"]
    except (fastexcel.FastExcelError, BadZipFile, ZlibError, RuntimeError, EOFError):
        raise InvalidError(
            "it is not a readable workbook; unpack an archive, or remove a password, first"
        ) from None
    tables = [
        _below_header(name if len(grids) == 1 else f"{name}, sheet {sheet}", grid, mapped)
        for sheet, grid in grids.items()
    ]
    tables += [no_rows(f"{name}, hidden sheet {sheet}") for sheet in hidden]
    return tables or [no_rows(name)]


def _check_archive(data: bytes, max_bytes: int) -> None:
    """Measure first, since a small workbook can ask for any amount of memory.

    A sheet is read into a full grid, up to its farthest cell, with a copy of a shared text in
    every cell that refers to it.
    """
    with ZipFile(BytesIO(data)) as archive:
        check_size(sum(entry.file_size for entry in archive.infolist()), max_bytes)
        shared = archive.read(_SHARED_TEXTS) if _SHARED_TEXTS in archive.namelist() else b""
        lengths = dict(enumerate(map(len, shared.split(b"</si>"))))
        size = 0
        for entry in archive.namelist():
            if entry.startswith("xl/worksheets/"):
                sheet = archive.read(entry)
                rows = max(map(int, _CELL_ROW.findall(sheet)), default=0)
                columns = max(map(_column_number, set(_CELL_COLUMN.findall(sheet))), default=0)
                check_shape(rows, columns)
                size += sum(lengths.get(int(text), 0) for text in _SHARED_TEXT.findall(sheet))
                check_size(size, max_bytes)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _below_header(name: str, grid: pl.DataFrame, mapped: Collection[str]) -> Table:
    row = find_header(grid.head(SEARCHED_ROWS).rows(), mapped).row
    grid.columns = distinct_names([None] * grid.width if row is None else grid.row(row))
    first = 0 if row is None else row + 1
    # Excel stores the carriage return of a line break as this escape.
    cells = grid[first:].select(pl.all().str.replace_all("_x000D_", "\r", literal=True))
    return Table(name, cells, pl.int_range(first + 1, grid.height + 1, eager=True), "row")
