"""The one reader of users' files. A file's form is told from its content, never its name."""

import gzip
import os
import re
import zlib
from collections.abc import Collection
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

from app.errors import InvalidError, TooLargeError
from app.ingest.formats.delimited import read_delimited
from app.ingest.formats.json_ import JSON_START, is_json_lines, read_json, read_json_lines
from app.ingest.formats.parquet import read_parquet
from app.ingest.formats.table import Table, check_size, no_rows
from app.ingest.formats.tagged import LARA_FILE, SNAP_FIELD, read_lara, read_snap
from app.ingest.formats.text import decode, unfenced
from app.ingest.formats.workbook import read_workbook

_BLOCK_BYTES = 1 << 20
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_PAGE = re.compile(r"\s*<(?:!doctype|\?xml|html|table)", re.IGNORECASE)
_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_tables(
    name: str, file: BinaryIO, max_bytes: int, mapped: Collection[str], rated: Collection[str]
) -> list[Table]:
    """Return the file's tables.

    `mapped` holds column names that help to find a header, and `rated` those of ratings among them.
    """
    try:
        data = _unpacked(_read_within(file, max_bytes), max_bytes)
        if data.startswith(_PARQUET):
            return [read_parquet(name, data, max_bytes)]
        if data.startswith(_WORKBOOKS):
            return read_workbook(name, data, mapped, max_bytes)
        text, encoding = decode(data) if data else ("", "utf-8")
        del data  # a large file should not be held twice
        table = _read_text(name, unfenced(text), mapped, rated)
    except (InvalidError, TooLargeError) as error:
        raise type(error)(f"Cannot read {name}: {error}.") from None
    # Any bytes at all can be read as Windows-1252, so this may be a misreading.
    doubt = f"read as {encoding}, since it is not UTF-8; save any other encoding as UTF-8 first"
    return [table if encoding.startswith("utf") else replace(table, notes=[doubt])]


def _read_text(name: str, text: str, mapped: Collection[str], rated: Collection[str]) -> Table:
    if not text or text.isspace():
        return no_rows(name)
    if len(_CONTROL.findall(text, 0, 80)) > 3:
        raise InvalidError("it is not a workbook, Parquet, or text in UTF-8 or marked UTF-16")
    if _PAGE.match(text):
        raise InvalidError("it is HTML or XML; save the table as CSV or as a workbook")
    if is_json_lines(text):
        return read_json_lines(name, text)
    if start := JSON_START.match(text):
        return read_json(name, text, start.end())
    if SNAP_FIELD.match(text):
        return read_snap(name, text)
    if LARA_FILE.match(text):
        return read_lara(name, text)
    return read_delimited(name, text, mapped, rated)


def _read_within(file: BinaryIO, max_bytes: int) -> bytes:
    if file.seekable():  # a pipe shows its size only as it is read
        check_size(file.seek(0, os.SEEK_END), max_bytes)
        file.seek(0)
    data = BytesIO()
    while block := file.read(_BLOCK_BYTES):
        data.write(block)
        check_size(data.tell(), max_bytes)
    return data.getvalue()


def _unpacked(data: bytes, max_bytes: int) -> bytes:
    """Measure before keeping anything, so that refusing a gzip bomb takes no memory."""
    if not data.startswith(_GZIP):
        return data
    try:
        with gzip.GzipFile(fileobj=BytesIO(data)) as stream:
            while stream.read(_BLOCK_BYTES):
                check_size(stream.tell(), max_bytes)
            size = stream.tell()
            stream.rewind()
            return stream.read(size)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InvalidError("it is a damaged or incomplete gzip file") from None
