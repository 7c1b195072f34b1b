from datetime import UTC, datetime, timedelta, timezone

import pytest
import sqlalchemy as sa

from app.ingest.records import Item, Review
from app.ingest.writing import post_reviews, put_items
from app.store import tables
from tests.ingest.files import contents


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]


def test_a_post_always_creates_unless_its_key_repeats(database):
    review = Review("a", 4, "u1", "Fine")
    assert statuses(post_reviews(database, [review, review])) == ["created"] * 2
    [first] = post_reviews(database, [review], "key")
    assert post_reviews(database, [review], "key") == [first._replace(status="unchanged")]
    [other] = post_reviews(database, [review._replace(rating=1)], "key")
    assert "Idempotency-Key" in other.cause
    assert [stored.rating for stored in contents(database)[0]] == [4, 4, 4]


def test_a_repeated_review_id_is_an_edit_but_never_of_anothers_review(database):
    noon = datetime(2024, 1, 1, 13, tzinfo=timezone(timedelta(hours=1)))
    review = Review("a", 4, "u1", "Fine", "", noon, "r1", {"food": 3})
    edit = Review("a", 2, "u1", "Worse", review_id="r1")
    others = [edit._replace(user_id="u2"), edit._replace(user_id=None), edit._replace(item_id="b")]
    post_reviews(database, [review])
    assert statuses(post_reviews(database, [edit, *others])) == ["updated", *["rejected"] * 3]
    [stored], _, _ = contents(database)
    assert stored == review._replace(rating=2, text="Worse")
    assert (stored.created_at.hour, stored.created_at.tzinfo) == (12, UTC)
    with database.read() as connection:
        assert connection.scalar(sa.select(tables.reviews.c.revision)) == 1


def test_a_review_that_cannot_be_stored_is_rejected_alone(database):
    good = Review("a", 4)
    post_reviews(database, [good])
    faulty = {
        "item_id is empty": good._replace(item_id=""),
        "user_id is empty": good._replace(user_id=""),
        "review_id holds a NUL character": good._replace(review_id="r\0"),
        "the title holds a lone surrogate": good._replace(title="\ud83d"),
        "the text holds a NUL character": good._replace(text="a\0b"),
        "the rating nan is outside the scale of 1 to 5": good._replace(rating=float("nan")),
        "created_at is out of range": good._replace(created_at=datetime.min),
        "an aspect's name is empty": good._replace(aspect_ratings={"": 1}),
    }
    for cause, review in faulty.items():
        others = [good._replace(text="longer than the rest"), good]
        outcomes = post_reviews(database, [review, *others])
        assert [outcome.cause for outcome in outcomes] == [cause, None, None]


def test_an_items_field_is_kept_by_none_and_cleared_by_an_empty_value(database):
    put_items(database, [Item("a", "Mug", ["Kitchen", "Kitchen"], attributes={"size": 2})])
    assert statuses(put_items(database, [Item("a")])) == ["unchanged"]
    assert statuses(put_items(database, [Item("a", "", hidden=True, attributes={})])) == ["updated"]
    assert contents(database)[1] == [Item("a", None, ["Kitchen"], hidden=True)]


def test_an_item_that_cannot_be_stored_is_rejected_alone(database):
    items = [
        Item("a\0"),
        Item("b", attributes={"size": float("inf")}),
        Item("c", attributes={"note": ["\0"]}),
        Item("d", attributes={"path": "C:\\u0000"}),
    ]
    assert statuses(put_items(database, items)) == [*["rejected"] * 3, "created"]


@pytest.mark.parametrize("ratings", [[0], [50], [0, 1], [4, 8], [500] * 10])
def test_first_ratings_that_show_no_scale_are_rejected_and_set_none(sqlite_database, ratings):
    outcomes = post_reviews(sqlite_database, [Review("a", rating) for rating in ratings])
    assert statuses(outcomes) == ["rejected"] * len(ratings)
    assert "PUT /v1/admin/scale" in outcomes[0].cause
    assert contents(sqlite_database) == ([], [], None)


@pytest.mark.parametrize(
    ("ratings", "scale"), [([1], (1, 5)), ([4, 5, 3, 50], (1, 5)), (range(1, 11), (1, 10))]
)
def test_first_ratings_set_the_scale_that_they_show(sqlite_database, ratings, scale):
    post_reviews(sqlite_database, [Review("a", rating) for rating in ratings])
    assert contents(sqlite_database)[2] == scale
