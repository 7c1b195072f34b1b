"""Finding items. Titles are searched as the store has them now, with or without a model."""

from functools import partial

import numpy as np
from pydantic import Field

from app.serving.cursors import cut_page, last_number, ranked_page
from app.serving.requests import ItemFilters, Words
from app.serving.view import View
from models_core.arrays import BoolArray
from models_core.recommendation import search_items


class Search(ItemFilters):
    """Without a query, every item, in the order of arrival."""

    query: Words = Field(
        default="", description="Words of the title, or that reviewers use of the item."
    )
    include_hidden: bool = Field(default=False, description="Needs the `read` scope.")


def search(view: View, wanted: Search) -> tuple[list[int], str | None]:
    """Return a page of item numbers, and the next one's cursor."""
    allowed = view.catalogue.select(
        wanted.category, wanted.exclude, include_hidden=wanted.include_hidden
    )
    if not wanted.query.strip():
        allowed[: (last_number("items", wanted.cursor) or -1) + 1] = False
        numbers = np.flatnonzero(allowed)[: wanted.limit + 1].tolist()
        return cut_page("items", numbers, wanted.limit, int)
    ranking = partial(_matches, view, wanted.query)
    return ranked_page(f"matching {wanted.query}", ranking, allowed, wanted, int)


def _matches(view: View, query: str, allowed: BoolArray, count: int) -> list[int]:
    """Return items whose title holds every word, shortest first, then the model's finds."""
    titles, named = view.catalogue.folded_titles, np.flatnonzero(allowed)
    for word in set(query.casefold().split()):
        named = named[np.strings.find(titles[named], word) >= 0]
    shortest = np.argsort(np.strings.str_len(titles[named]), kind="stable")[:count]
    found: list[int] = named[shortest].tolist()
    if len(found) < count and view.loaded:
        allowed[found] = False
        found += [
            each.item for each in search_items(view.model, query, allowed, count - len(found))
        ]
    return found
