"""Read the cells of a catalogue into items."""

import re
from collections.abc import Iterator

import polars as pl

from app.ingest.cells import EXPORTED
from app.ingest.formats.json_ import json_object, json_value
from app.ingest.names import ITEM_FIELDS, words
from app.ingest.records import Item
from app.ingest.sources import Source
from models_core.text.markup import plain_text

_YES = {"true", "t", "yes", "y", "1", "hidden"}
_NO = {"false", "f", "no", "n", "0", "visible"}
_SIGN_OF_HTML = re.compile(r"&#?\w+;|</\w+>|<br")  # without one, "Vector<int>" is left alone
_UNFINISHED_TAG = re.compile(r'<\w+ \w+="[^<>]*$')


def read_items(source: Source) -> pl.DataFrame:
    """Reject the rows that cannot be read, and return the others with their `row`."""
    fields = {name: source.column(name) for name in ITEM_FIELDS}
    hidden = fields["hidden"].str.to_lowercase()
    source.reject(fields["item_id"].is_null(), "no item_id")
    source.reject(~hidden.is_in(_YES | _NO), "hidden is {}, not yes or no", fields["hidden"])
    unreadable = [cell is not None and json_object(cell) is None for cell in fields["attributes"]]
    source.reject(pl.Series(unreadable, dtype=pl.Boolean), "attributes are not a JSON object")
    return source.accepted(fields | {"hidden": hidden.is_in(_YES)})


def as_items(source: Source, rows: pl.DataFrame) -> Iterator[Item]:
    """Yield an item for each row of `read_items`."""
    clean = str if EXPORTED in source.table.cells.columns else without_html
    # One category may well hold a comma, as "Cooking, Food & Wine" does.
    several = words(source.columns.fields.get("categories", "")).endswith("s")
    for item_id, title, categories, hidden, attributes in rows[list(ITEM_FIELDS)].iter_rows():
        names = _categories(categories, "|;," if several else "|") if categories else []
        yield Item(
            item_id,
            title and (clean(title) or None),
            [name for name in map(clean, names) if name] or None,
            hidden,
            attributes and json_object(attributes),
        )


def without_html(text: str) -> str:
    """Return a title or a category as a shop's page shows it."""
    text = _UNFINISHED_TAG.sub("", text).strip()
    return plain_text(text) if _SIGN_OF_HTML.search(text) else text


def _categories(cell: str, separators: str) -> list[str]:
    if cell.startswith("[") and isinstance(listed := json_value(cell), list):
        paths = (path if isinstance(path, list) else [path] for path in listed)
        return [str(name) for path in paths for name in path if name is not None]
    return cell.split(next((each for each in separators if each in cell), "|"))
