from datetime import UTC, datetime

import numpy as np

from app.ingest.records import Item, Review
from app.store.corpus import read_catalogue, read_reviews
from app.store.writes import save_items, save_reviews
from models_core.reviews import UNKNOWN, Listing


def test_reviews_come_oldest_first_then_by_arrival_with_their_columns_in_step(connection):
    early, late = (datetime(year, 1, 1, tzinfo=UTC) for year in (2020, 2021))
    written = [
        Review("a", 1.0, "ann", "late", "Title", late, "1", {"plot": 2.0}),
        Review("b", 2.0, None, "early", created_at=early, review_id="2"),
        Review("a", 3.0, "ann", "later", created_at=late, review_id="3"),
        Review("b", 4.0, "bob", "undated", review_id="4"),
    ]
    save_reviews(connection, written, [])
    read = read_reviews(connection)
    assert read.texts == ["undated", "early", "Title\nlate", "later"]
    assert read.ratings.tolist() == [4, 2, 1, 3]
    assert read.users.tolist() == [2, UNKNOWN, 1, 1]
    np.testing.assert_array_equal(read.marks["plot"], [np.nan, np.nan, 2, np.nan])


def test_the_catalogue_is_indexed_by_item_number(connection):
    assert (len(read_reviews(connection)), read_catalogue(connection)) == (0, [])
    save_items(connection, [Item("a", "Alpha", ["drama"], False), Item("b", hidden=False)])
    assert read_catalogue(connection) == [Listing(), Listing("Alpha", ("drama",)), Listing()]
