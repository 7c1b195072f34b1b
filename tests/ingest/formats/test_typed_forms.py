"""Workbooks and Parquet, whose cells have types."""

from datetime import UTC, date, datetime
from decimal import Decimal

import polars as pl

from app.ingest.records import Review
from tests.ingest.files import as_parquet, as_workbook, intake_of, rejections_in, reviews_in

DAY = datetime(2024, 2, 1, tzinfo=UTC)


def test_a_workbooks_numbers_read_as_they_were_typed():
    rows = [["item", "rating", "date"], [123, 4.35, DAY], ["007", 5, DAY], [9780306406157, 1, DAY]]
    assert reviews_in(as_workbook(reviews=rows)) == [
        Review("123", 4.35, created_at=DAY),
        Review("007", 5, created_at=DAY),
        Review("9780306406157", 1, created_at=DAY),
    ]


def test_a_workbooks_rows_are_numbered_as_excel_shows_them():
    rows = [[], [None, "Our reviews"], [], [None, "item", "rating"], [None, "a", 4], [None, "b"]]
    assert rejections_in(as_workbook(reviews=rows)) == {6: "no rating"}


def test_every_sheet_is_read_for_what_it_holds_or_reported_as_skipped():
    workbook = as_workbook(
        notes=[["Made by hand"]],
        march=[["item", "rating"], ["a", 4]],
        april=[["item", "rating"], ["b", 5]],
        products=[["item", "title"], ["a", "Mug"]],
        old=[["item", "rating"], ["c", 1]],
        hidden=["old"],
    )
    intake = intake_of(workbook)
    assert reviews_in(workbook) == [Review("a", 4), Review("b", 5)]
    assert len(intake.catalogues) == 1
    assert intake.skipped == ["file, sheet notes", "file, hidden sheet old"]


def test_parquet_types_read_as_their_text_would():
    frame = pl.DataFrame(
        {
            "item": [123.0],
            "rating": pl.Series([4.1], dtype=pl.Float32),
            "user": [float("nan")],
            "text": ["né".encode()],
            "title": pl.Series(["Fine"], dtype=pl.Categorical),
            "date": [date(2024, 2, 1)],
            "service_rating": [Decimal("3.50")],
            "thumbnail": [b"\xff\xd8"],
        }
    )
    assert reviews_in(as_parquet(frame)) == [
        Review("123", 4.1, None, "né", "Fine", DAY, aspect_ratings={"service": 3.5})
    ]


def test_nested_parquet_reads_as_json_would():
    frame = pl.DataFrame(
        {
            "item": ["a"],
            "rating": pl.Series([4.1], dtype=pl.Float32),
            "author": [{"id": "u1"}],
            "aspect_ratings": [{"rooms": 3.0, "food": None}],
            "images": [["x.jpg"]],
        }
    )
    assert reviews_in(as_parquet(frame)) == [Review("a", 4.1, "u1", aspect_ratings={"rooms": 3})]
