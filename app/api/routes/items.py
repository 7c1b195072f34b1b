"""The catalogue."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query
from pydantic import Field, StrictBool

from app.api.access import Call, Public, Write
from app.api.routing import PathId, guarded_router
from app.errors import InvalidError, NotFoundError
from app.ingest import records
from app.ingest.writing import put_items
from app.serving.limits import MAX_BATCH
from app.serving.requests import Body
from app.serving.searching import Search, search
from app.store import erasure
from app.store.keys import allows
from app.store.writes import find_items

router = guarded_router("items")


@dataclass(slots=True)
class ListedItem:
    """An item as lists show it."""

    item_id: str
    title: str | None
    categories: list[str]
    hidden: bool


@dataclass(slots=True)
class Item(ListedItem):
    """`attributes` are given to keys with the `read` scope."""

    attributes: dict[str, Any] | None = None


@dataclass(slots=True)
class Items:
    """A page of items."""

    items: list[ListedItem]
    next_cursor: str | None
    model_version: int | None


class ItemChange(Body):
    """What is left out keeps its value. An empty string, list or object clears one."""

    item_id: str | None = None
    title: str | None = None
    categories: list[str] | None = None
    category: str | None = Field(default=None, description="Short for `categories` of one.")
    hidden: StrictBool | None = Field(
        default=None, description="Keep it out of every public answer."
    )
    attributes: dict[str, Any] | None = None

    def record(self, item_id: str) -> records.Item:
        """Return the change as the store takes it."""
        categories = self.categories
        if self.category is not None:
            categories = [*(categories or ()), *filter(None, [self.category])]
        return records.Item(item_id, self.title, categories, self.hidden, self.attributes)


class NamedItemChange(ItemChange):
    """The same, with the item's id."""

    item_id: str


class ItemChanges(Body):
    """Items to create or change. The others stay as they are."""

    items: Annotated[list[NamedItemChange], Field(max_length=MAX_BATCH)]


@dataclass(slots=True)
class ItemOutcome:
    """What became of one item. `error` says why it was rejected."""

    status: records.Status
    item_id: str
    error: str | None


@dataclass(slots=True)
class ItemOutcomes:
    """An outcome for each item, in order."""

    items: list[ItemOutcome]


@router.get("/items")
async def search_items(wanted: Annotated[Search, Query()], call: Public) -> Items:
    """List items, or search them by title and by the words that reviewers use of them."""
    if wanted.include_hidden:
        call.require("read", "`include_hidden`")
    heavy = bool(wanted.query or wanted.include_hidden)
    page, cursor = await call.service.compute(lambda: search(call.view, wanted), heavy=heavy)
    entries = (call.view.catalogue.entries[item] for item in page)
    items = [ListedItem(id_, title, names or [], hidden) for id_, title, names, hidden in entries]
    return Items(items, cursor, call.view.loaded_version)


@router.get("/items/{item_id}")
async def get_item(item_id: PathId, call: Public) -> Item:
    """One item. A key with the `read` scope also sees hidden ones, and attributes."""
    if allows(call.scope, "read"):
        return await _stored(call, item_id)
    entry = call.view.catalogue.entries[call.view.catalogue.require(item_id)]
    return Item(item_id, entry.title, entry.categories or [], entry.hidden)


@router.put("/items")
async def put_many_items(changes: ItemChanges, call: Write) -> ItemOutcomes:
    """Create, change or hide items. One that is rejected does not stop the others."""
    outcomes = await call.service.apply(put_items, [c.record(c.item_id) for c in changes.items])
    return ItemOutcomes([ItemOutcome(*outcome) for outcome in outcomes])


@router.put("/items/{item_id}")
async def put_item(item_id: PathId, change: ItemChange, call: Write) -> Item:
    """Create, change or hide one item."""
    if change.item_id not in (None, item_id):
        raise InvalidError("The body's `item_id` is not the path's.")
    [outcome] = await call.service.apply(put_items, [change.record(item_id)])
    if outcome.cause:
        raise InvalidError(f"The item is rejected: {outcome.cause}.")
    return await _stored(call, item_id)


@router.delete("/items/{item_id}", status_code=204)
async def delete_item(item_id: PathId, call: Write) -> None:
    """Delete an item and all its reviews, for good. Hiding it can be undone."""
    await call.service.write(erasure.delete_item, item_id)


async def _stored(call: Call, item_id: str) -> Item:
    if (found := (await call.service.read(find_items, [item_id])).get(item_id)) is None:
        raise NotFoundError("There is no item with this id.")
    categories, attributes = list(found.categories or ()), dict(found.attributes or {})
    return Item(item_id, found.title, categories, bool(found.hidden), attributes)
