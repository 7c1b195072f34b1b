"""Reads reviews and items in the form that the models take."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sqlalchemy as sa

from app.store.tables import items, reviews
from models_core.arrays import Float32Array
from models_core.aspects.seeds import MOST_ASPECTS
from models_core.reviews import UNKNOWN, Listing, Reviews

MODELLED_TEXT = sa.case(
    (reviews.c.title == "", reviews.c.text), else_=reviews.c.title + "\n" + reviews.c.text
)
"""What the models read of a review, and so what a quote's offsets point into."""

_ROWS_AT_ONCE = 10_000


def read_reviews(connection: sa.Connection, where: sa.ColumnElement[bool] | None = None) -> Reviews:
    """Return the reviews that meet a condition, oldest first; undated ones count as oldest."""
    condition = sa.true() if where is None else where
    query = sa.select(
        reviews.c.number,
        reviews.c.revision,
        sa.func.coalesce(reviews.c.user_number, UNKNOWN),
        reviews.c.item_number,
        reviews.c.rating,
        MODELLED_TEXT,
        reviews.c.aspect_ratings,
    ).where(condition)
    columns: list[list[Any]] = [[] for _ in query.selected_columns]
    for rows in connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)).partitions():
        for column, values in zip(columns, zip(*rows, strict=True), strict=True):
            column.extend(values)
    numbers, revisions, users, item_numbers, ratings, texts, marks = columns
    unsorted = Reviews(
        numbers=np.array(numbers, np.int64),
        revisions=np.array(revisions, np.int32),
        users=np.array(users, np.int32),
        items=np.array(item_numbers, np.int32),
        ratings=np.array(ratings, np.float32),
        texts=texts,
        marks=_mark_columns(marks),
    )
    # Sorting the numbers alone spares the database from sorting every text on disk.
    by_age = sa.select(reviews.c.number).where(condition)
    by_age = by_age.order_by(reviews.c.created_at.nulls_first(), reviews.c.number)
    ages = np.argsort(np.array(connection.scalars(by_age).all(), np.int64))
    rows_by_age = np.empty_like(ages)
    rows_by_age[ages] = np.argsort(unsorted.numbers)
    return unsorted.take(rows_by_age)


def read_catalogue(connection: sa.Connection) -> list[Listing]:
    """Return each item's listing at its number. Unused numbers hold an empty one."""
    rows = connection.execute(sa.select(items.c.number, items.c.title, items.c.categories))
    listings = {
        number: Listing(title or "", tuple(categories or ())) for number, title, categories in rows
    }
    return [listings.get(number, Listing()) for number in range(max(listings, default=-1) + 1)]


def _mark_columns(marks: Sequence[Mapping[str, float] | None]) -> dict[str, Float32Array]:
    # Every name costs a value for every review, and writers choose the names.
    marked = {row: given for row, given in enumerate(marks) if given}
    uses = Counter(name for given in marked.values() for name in given)
    names = sorted(name for name, _ in uses.most_common(MOST_ASPECTS))
    columns = {name: np.full(len(marks), np.nan, np.float32) for name in names}
    for row, given in marked.items():
        for name, mark in given.items():
            if name in columns:
                columns[name][row] = mark
    return columns
