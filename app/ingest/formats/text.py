"""Bytes to text, and text to lines."""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain

from bs4 import UnicodeDammit

_BLOCK = re.compile(r"(?s).{1,65536}+[^\r\n]*+\r?\n?")
_OPENING_FENCE = re.compile(r"\s*```\w* *")


def decode(data: bytes) -> tuple[str, str]:
    """Return the text of a file in UTF-8, UTF-16 with its mark, or Windows-1252, and which."""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return decoded.unicode_markup or "", decoded.original_encoding or ""


def unfenced(text: str) -> str:
    """Blank the Markdown fence around a table that was copied from a page or a chat."""
    if fence := _OPENING_FENCE.match(text):
        return fence[0].partition("`")[0] + text[fence.end() :].rstrip().removesuffix("```")
    return text


def lines_of(text: str) -> Iterator[str]:
    """Yield lines with their ends. `splitlines` would copy all, and break at U+2028 as well."""
    return chain.from_iterable(StringIO(block[0], newline="") for block in _BLOCK.finditer(text))
