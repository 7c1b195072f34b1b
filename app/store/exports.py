"""Read out everything that was imported or posted, in order of arrival."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from app.ingest.records import Item, Review
from app.store.tables import items, reviews
from app.store.writes import ITEMS, REVIEWS

CHUNK_ROWS = 20_000


def all_reviews(connection: sa.Connection) -> Iterator[Sequence[Review]]:
    """Yield every review, a chunk at a time."""
    query = REVIEWS.order_by(reviews.c.number).execution_options(yield_per=CHUNK_ROWS)
    return ([Review(*row) for row in rows] for rows in connection.execute(query).partitions())


def all_items(connection: sa.Connection) -> Iterator[Sequence[Item]]:
    """Yield every item, a chunk at a time."""
    query = ITEMS.order_by(items.c.number).execution_options(yield_per=CHUNK_ROWS)
    return ([Item(*row) for row in rows] for rows in connection.execute(query).partitions())
