"""The layouts of well-known corpora and sites, filled with made-up rows."""

import json
from datetime import UTC, datetime

import pytest

from app.ingest.records import Item, Review
from tests.ingest.files import as_json_lines, intake_of, items_in, rejections_in, reviews_in

DAY = datetime(2014, 2, 1, tzinfo=UTC)
REVIEW = Review("0042", 4.0, "U1", "Sharp blades.", "Good", DAY)
AMAZON_2014 = {
    "reviewerID": "U1",
    "asin": "0042",
    "reviewerName": "n",
    "helpful": [1, 2],
    "reviewText": "Sharp blades.",
    "overall": 4.0,
    "summary": "Good",
    "unixReviewTime": 1391212800,
    "reviewTime": "02 1, 2014",
}
AMAZON_2018 = AMAZON_2014 | {"verified": True, "style": {"Size:": " L"}, "image": ["x"]}
AMAZON_2023 = {
    "rating": 4.0,
    "title": "Good",
    "text": "Sharp blades.",
    "images": [{"url": "x"}],
    "asin": "0043",
    "parent_asin": "0042",
    "user_id": "U1",
    "timestamp": 1391212800000,
}
YELP = {
    "review_id": "r1",
    "user_id": "U1",
    "business_id": "0042",
    "stars": 4.0,
    "useful": 0,
    "text": "Sharp blades.",
    "date": "2014-02-01 00:00:00",
}
SNAP = [
    *["product/productId: 0042", "product/title: Shears", "review/userId: U1"],
    *["review/profileName: n", "review/helpfulness: 1/2", "review/score: 4.0"],
    *["review/time: 1391212800", "review/summary: Good", "review/text: Sharp blades."],
]


@pytest.mark.parametrize(
    ("content", "review"),
    [
        (as_json_lines([AMAZON_2014] * 2), REVIEW),
        (as_json_lines([AMAZON_2018] * 2), REVIEW),
        (as_json_lines([AMAZON_2023] * 2), REVIEW),
        (as_json_lines([YELP] * 2), REVIEW._replace(title="", review_id="r1")),
        (("\n".join(SNAP) + "\n\n") * 2, REVIEW),
        (("\t".join(SNAP) + "\n") * 2, REVIEW),
    ],
    ids=["Amazon 2014", "Amazon 2018", "Amazon 2023", "Yelp", "SNAP", "SNAP on one line"],
)
def test_reviews_need_no_flags(content, review):
    assert reviews_in(content) == [review, review]


@pytest.mark.parametrize(
    "line",
    [
        "{'asin': '0042', 'title': 'Shears &amp; Co', 'categories': [['Home', 'Garden']], "
        "'related': {'also_bought': ['0043']}, 'salesRank': {'Home': 7}, 'description': 'x'}",
        '{"category": ["Home", "Garden"], "title": "Shears &amp; Co", "main_cat": "Tools", '
        '"description": ["x"], "asin": "0042", "details": {"ASIN:": "0042"}, "date": ""}',
        '{"main_category": "Tools", "title": "Shears & Co", "average_rating": 4.4, '
        '"rating_number": 9, "categories": ["Home", "Garden"], "parent_asin": "0042"}',
        '{"business_id": "0042", "name": "Shears & Co", "stars": 4.5, "review_count": 9, '
        '"attributes": null, "categories": "Home, Garden", "hours": {"Monday": "8:0-18:0"}}',
    ],
    ids=["Amazon 2014", "Amazon 2018", "Amazon 2023", "Yelp"],
)
def test_catalogues_need_no_flags(line):
    [first, second] = items_in(f"{line}\n{line}\n")
    assert first == second == Item("0042", "Shears & Co", ["Home", "Garden"])


def test_a_snap_text_may_run_over_lines():
    [review] = reviews_in("\n".join([*SNAP, "and/or: blunt ones."]))
    assert review.text == "Sharp blades.\nand/or: blunt ones."


STAY = Review("77", 4.0, "U1", "Quiet.\nClean.", "", DAY, None, {"rooms": 5.0, "value": 3.0})


@pytest.mark.parametrize(
    "content",
    [
        "<Hotel Name>Inn\n<Overall Rating>3.5\n\n<Author>U1\n<Content>Quiet.\nClean.\n"
        "<Date>February 1, 2014 \n<Overall>4.0\n<Value>3\n<Rooms>5\n<Service>-1\n",
        "<Author>U1\n<Content>Quiet.\nClean.\n<Date>Feb 1, 2014\n"
        "<Rating>4\t3\t5\t-1\t-1\t-1\t-1\t-1\n",
        json.dumps(
            {
                "Reviews": [
                    {"Ratings": {"Overall": "4.0", "Value": "3", "Rooms": "5", "Service": "-1"}}
                    | {"Author": "U1", "Content": "Quiet.\nClean.", "Date": "February 1, 2014"}
                ],
                "HotelInfo": {"Name": "Inn", "HotelID": "77"},
            }
        ),
    ],
    ids=["tagged", "one line of ratings", "JSON"],
)
def test_lara_hotels_keep_their_aspect_marks(content):
    assert reviews_in(content, name="hotel_77.dat") == [STAY]


def test_goodreads_zero_is_no_rating():
    content = 'ISBN,My Rating,Exclusive Shelf\n="0306406152",4,read\n="0306406153",0,to-read\n'
    assert rejections_in(content) == {3: "no rating"}
    assert intake_of(content).reviews[0].frame["item_id"].to_list() == ["0306406152"]
