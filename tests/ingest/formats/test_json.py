import json

import pytest

from app.ingest.formats.table import CHUNK_ROWS
from app.ingest.records import Item, Review
from tests.ingest.files import as_json_lines, items_in, rejections_in, reviews_in

FIRST, SECOND = {"item": "007", "rating": 4}, {"item": "008", "rating": 5}
BOTH = [FIRST, SECOND]


@pytest.mark.parametrize(
    "document",
    [
        BOTH,
        {"reviews": BOTH, "page": 1, "id": "request-9"},
        {"Sheet1": BOTH, "links": [{"rel": "next"}]},
        {"data": {"shop": {"reviews": {"edges": [{"node": each} for each in BOTH]}}}},
        {"monday": [FIRST], "tuesday": [SECOND]},
        {"r1": FIRST, "r2": SECOND},
        {"item": ["007", "008"], "rating": [4, 5]},
        {"item": {"0": "007", "1": "008"}, "rating": {"0": 4, "1": 5}},
        [{"product": {"id": each["item"]}, "review": {"rating": each["rating"]}} for each in BOTH],
        [each | {"products": [], "data": {"source": "app"}} for each in BOTH],
        {
            "products": [
                {"id": "007", "rating": 4.4, "reviews": [{"rating": 4}]},
                {"id": "009", "rating": 0, "reviews": []},
                {"id": "008", "rating": 4.9, "reviews": [{"rating": 5}]},
            ]
        },
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_reviews_are_found_however_they_are_wrapped(document, indent):
    assert reviews_in(json.dumps(document, indent=indent)) == [Review("007", 4), Review("008", 5)]


@pytest.mark.parametrize(
    "text",
    [
        "".join(json.dumps(each, indent=2) + "\n" for each in BOTH),
        f"// exported today\n{json.dumps(BOTH, indent=2)}",
        f"{FIRST}\n{SECOND}\n",
        '{"item": "007", "rating": 4,}\n\n{"item": "008", "rating": 5},\n',
    ],
    ids=["documents in a row", "a comment", "Python literals", "trailing commas"],
)
def test_near_json_is_read(text):
    assert reviews_in(text) == [Review("007", 4), Review("008", 5)]


def test_wrapped_records_with_unknown_names_can_be_mapped():
    document = json.dumps({"data": [{"Artikel": "a", "Note": 2, "Bilder": [{"url": "x"}]}]})
    assert reviews_in(document, map=["item_id=Artikel", "rating=Note"]) == [Review("a", 2)]


def test_a_wrapped_catalogue_is_found():
    document = {"products": [{"id": 7, "title": "Mug", "variants": [{"id": 1, "title": "Red"}]}]}
    assert items_in(json.dumps(document)) == [Item("7", "Mug")]


def test_a_damaged_line_costs_only_itself():
    content = f'{json.dumps(FIRST)}\n{{"item": "x", "rat\n17\n{json.dumps(SECOND)}\n'
    assert rejections_in(content) == dict.fromkeys([2, 3], "not a whole JSON object")


def test_a_key_that_first_appears_late_is_kept():
    reviews = reviews_in(as_json_lines([*[FIRST] * CHUNK_ROWS, SECOND | {"text": "late"}]))
    assert reviews[-1].text == "late"


def test_what_pandas_does_to_numbers_is_undone():
    lines = as_json_lines([FIRST | {"user": 123.0}, SECOND | {"user": float("nan")}])
    assert [review.user_id for review in reviews_in(lines)] == ["123", None]


def test_half_an_emoji_becomes_a_replacement_character():
    [review] = reviews_in(json.dumps([FIRST | {"text": "cut \ud83d"}]))
    assert review.text == "cut \ufffd"


def test_an_author_may_be_an_object_in_one_record_and_null_in_the_next():
    records = [FIRST | {"user": {"id": "u1", "name": "x"}}, SECOND | {"user": None}]
    assert [review.user_id for review in reviews_in(json.dumps(records))] == ["u1", None]
