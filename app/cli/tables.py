"""Tables on the terminal."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime


def print_table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Print rows under their headings. No cell is read as markup."""
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(_cell, row))
    width = None if sys.stdout.isatty() else 1_000  # a file or a pipe has no edge to wrap at
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M}"
        case float():
            return f"{value:,.0f}" if value.is_integer() else f"{value:.4f}"
    return str(value)
