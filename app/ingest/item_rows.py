"""Read the cells of a catalogue into items."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from app.ingest.cells import is_export
from app.ingest.formats.json_ import json_object, json_value
from app.ingest.names import ITEM_FIELDS, words
from app.ingest.records import Item
from app.ingest.review_rows import ReviewRows
from app.ingest.sources import Source
from models_core.text.markup import plain_text

_YES = {"true", "t", "yes", "y", "1", "hidden"}
_NO = {"false", "f", "no", "n", "0", "visible"}
_SIGN_OF_HTML = re.compile(r"&#?\w+;|</\w+>|<br")  # without one, "Vector<int>" is left alone
_UNFINISHED_TAG = re.compile(r'<\w+ \w+="[^<>]*$')


class ItemRows(NamedTuple):
    """A catalogue's readable items."""

    source: Source
    frame: pl.DataFrame  # `row`, then the fields of `Item`, all but `hidden` still as cells


def read_items(source: Source) -> ItemRows:
    """Read every field, and reject the rows in which one cannot be read."""
    source.reject_totals()
    fields = {name: source.column(name) for name in ITEM_FIELDS}
    hidden = fields["hidden"].str.to_lowercase()
    source.reject(source.ids("item_id").is_null(), "no item_id")
    source.reject(~hidden.is_in(_YES | _NO), "hidden is {}, not yes or no", fields["hidden"])
    unreadable = [cell is not None and json_object(cell) is None for cell in fields["attributes"]]
    source.reject(pl.Series(unreadable, dtype=pl.Boolean), "attributes are not a JSON object")
    return ItemRows(source, source.accepted(fields | {"hidden": hidden.is_in(_YES)}))


def as_items(source: Source, rows: pl.DataFrame) -> Iterator[Item]:
    """Yield an item for each row of an `ItemRows` frame."""
    clean = str if is_export(source.table.cells) else _without_html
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


def titles_in_reviews(tables: Sequence[ReviewRows]) -> list[Item]:
    """Return the items that stored reviews give a title to, each with the last one given."""
    titles: dict[str, str] = {}
    for source, frame, _ in tables:
        pairs = frame.select("item_id", title=source.column("item_title").gather(frame["row"]))
        stored = pairs.filter(~frame["row"].is_in(list(source.rejected))).drop_nulls()
        titles |= stored.unique("item_id", keep="last", maintain_order=True).iter_rows()
    return [Item(item_id, _without_html(title)) for item_id, title in titles.items()]


def _without_html(text: str) -> str:
    """Return a title or a category as a shop's page shows it."""
    text = _UNFINISHED_TAG.sub("", text).strip()
    return plain_text(text) if _SIGN_OF_HTML.search(text) else text


def _categories(cell: str, separators: str) -> list[str]:
    if cell.startswith("[") and isinstance(listed := json_value(cell), list):
        paths = (path if isinstance(path, list) else [path] for path in listed)
        return [str(name) for path in paths for name in path if name is not None]
    return cell.split(next((each for each in separators if each in cell), "|"))
