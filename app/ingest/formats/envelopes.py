"""Find the records in a JSON value, however an API or a library has wrapped them."""

from typing import Any

from app.ingest.formats.records import Record, columns_of
from app.ingest.limits import MAX_TITLE_LENGTH
from app.ingest.names import is_group_name, names_field

DEEPEST_ENVELOPE = 6
_NESTING = {list, dict}
_WRAPPERS = {"data", "items", "products", "records", "result", "results", "rows"}


def records_in(value: Any, depth: int = DEEPEST_ENVELOPE) -> list[Any]:
    """Return the records of a document or a line. What wraps nothing is a record itself."""
    if isinstance(value, list) and depth:
        return [record for element in value for record in records_in(element, depth - 1)]
    inside = _inside(value, depth) if isinstance(value, dict) else None
    return [value] if inside is None else inside


def _inside(outer: Record, depth: int) -> list[Any] | None:
    if not depth or _NESTING.isdisjoint(map(type, outer.values())):
        return None
    nested = {key: field for key, field in outer.items() if type(field) in _NESTING}
    if len(nested) == len(outer) and (rows := _keyed_by_id(outer) or _transposed(outer)):
        return rows
    is_record = _rates(outer)  # or an item, with its average beside its "reviews"
    found = {
        key: records
        for key, field in nested.items()
        if not is_record or key.lower() in ("review", "reviews")
        if (records := _contents(field, depth)) is not None
    }
    if lists := [key for key in found if key.lower() == "reviews" or _any_rates(found[key])]:
        item = _item_fields({key: field for key, field in outer.items() if key not in lists})
        return [_of_item(record, item) for key in lists for record in found[key]]
    wrapped = [records for key, records in found.items() if key.lower() in _WRAPPERS]
    return max(wrapped, key=len) if wrapped and not _names_item(outer) else None


def _contents(field: Any, depth: int) -> list[Any] | None:
    return records_in(field, depth) if isinstance(field, list) else _inside(field, depth - 1)


def _keyed_by_id(outer: Record) -> list[Any]:
    """Return the rows of {id: review}."""
    keyed = all(_any_rates([field]) and not is_group_name(key) for key, field in outer.items())
    return list(outer.values()) if keyed and len(outer) > 1 else []


def _transposed(outer: Record) -> list[Any]:
    """Return the rows of {column: [cells]}, or of {column: {row: cell}} as pandas writes it."""
    if len(outer) < 2 or not any(names_field(key, "rating") for key in outer):
        return []
    rows: dict[object, dict[str, Any]] = {}
    for name, column in outer.items():
        for row, cell in column.items() if isinstance(column, dict) else enumerate(column):
            rows.setdefault(row, {})[name] = cell
    return list(rows.values()) if all(len(row) == len(outer) for row in rows.values()) else []


def _item_fields(outer: Record) -> Record:
    """Return the id and title of the item around some reviews, which each of them will repeat."""
    return {
        name: cell[: MAX_TITLE_LENGTH + 1]  # still long enough to be refused
        for name, (cell,) in columns_of([outer], "item")
        if cell and (names_field(name, "item_id") or names_field(name, "item_title"))
    }


def _of_item(record: Any, item: Record) -> Any:
    inherits = item and isinstance(record, dict) and not _names_item(record)
    return {**record, **item} if inherits else record


def _names_item(record: Record) -> bool:
    return any(names_field(key, "item_id") for key in record)


def _rates(record: Record) -> bool:
    return any(names_field(key, "rating") and not isinstance(record[key], list) for key in record)


def _any_rates(records: list[Any]) -> bool:
    """Look one level down as well, since GraphQL gives each record as {"node": {...}}."""
    return any(
        isinstance(each, dict) and _rates(each)
        for record in records
        if isinstance(record, dict)
        for each in (record, record.get("node"))
    )
