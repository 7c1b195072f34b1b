"""The one reader of users' files. A file's form is told from its content, never its name."""

import gzip
import re
import zlib
from collections.abc import Collection, Iterable
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from app.errors import InvalidError, TooLargeError
from app.ingest.formats.delimited import read_delimited
from app.ingest.formats.json_ import is_json_lines, read_json, read_json_lines
from app.ingest.formats.parquet import read_parquet
from app.ingest.formats.table import Table, check_size
from app.ingest.formats.tagged import LARA_FILE, SNAP_FIELD, read_lara, read_snap
from app.ingest.formats.text import decode
from app.ingest.formats.workbook import read_workbook

_DATA_FILE = re.compile(
    r"[^.~].*\.(csv|tsv|txt|dat|json|jsonl|ndjson|parquet|xlsx|xlsm|xls|ods)(\.gz)?", re.IGNORECASE
)
_JSON_START = re.compile(r"\s*(\{|\[\s*[\[\]{])")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Replace each folder with the data files in and below it, in order of name."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
        elif found := [p for p in path.rglob("*") if _DATA_FILE.fullmatch(p.name) and p.is_file()]:
            files += sorted(found)
        else:
            raise InvalidError(f"The folder {path} holds no CSV, Excel, JSON or Parquet file.")
    return files


def read_tables(name: str, file: BinaryIO, max_bytes: int, mapped: Collection[str]) -> list[Table]:
    """Return the file's tables. `mapped` holds column names that help to find a header."""
    try:
        return _read_any_form(name, file, max_bytes, mapped)
    except (InvalidError, TooLargeError) as error:
        raise type(error)(f"Cannot read {name}: {error}.") from None


def _read_any_form(
    name: str, file: BinaryIO, max_bytes: int, mapped: Collection[str]
) -> list[Table]:
    data = _unpacked(file, max_bytes)
    if data.startswith(_PARQUET):
        return [read_parquet(name, data, max_bytes)]
    if data.startswith(_WORKBOOKS):
        return read_workbook(name, data, mapped, max_bytes)
    text = decode(data)
    del data  # a large file should not be held twice
    if not text or text.isspace():
        raise InvalidError("it is empty")
    if len(_CONTROL.findall(text, 0, 80)) > 3:
        raise InvalidError("it is neither text, nor a workbook, nor Parquet")
    if is_json_lines(text):
        return [read_json_lines(name, text)]
    if _JSON_START.match(text):
        return [read_json(name, text)]
    if SNAP_FIELD.match(text):
        return [read_snap(name, text)]
    if LARA_FILE.match(text):
        return [read_lara(name, text)]
    return [read_delimited(name, text, mapped)]


def _unpacked(file: BinaryIO, max_bytes: int) -> bytes:
    data = _read_within(file, max_bytes)
    try:
        packed = data.startswith(_GZIP)
        return _read_within(gzip.GzipFile(fileobj=BytesIO(data)), max_bytes) if packed else data
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InvalidError("it is a damaged or incomplete gzip file") from None


def _read_within(file: BinaryIO | gzip.GzipFile, max_bytes: int) -> bytes:
    data = BytesIO()
    while block := file.read(1 << 20):
        data.write(block)
        check_size(data.tell(), max_bytes)
    return data.getvalue()
