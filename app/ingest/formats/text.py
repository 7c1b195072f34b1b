"""Bytes to text, and text to lines."""

import re
from collections.abc import Iterator

from bs4 import UnicodeDammit

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


def decode(data: bytes) -> str:
    """Return the text of a file in UTF-8, UTF-16 with its mark, or Windows-1252."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def lines_of(text: str) -> Iterator[str]:
    """Yield lines with their ends. `splitlines` would copy all, and break at U+2028 as well."""
    return map(re.Match.group, _LINE.finditer(text))
