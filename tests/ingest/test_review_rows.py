import pytest

from app.ingest.numbers import Rating, read_rating
from tests.ingest.files import as_csv, rejections_in, report_of, reviews_in


@pytest.mark.parametrize(
    ("cell", "rating"),
    [
        *[
            (cell, Rating(4))
            for cell in ["4", "4.0", "４", "FOUR", "4 stars", "4-Star", "★★★★☆", "4⭐"]
        ],
        *[(cell, Rating(4.5)) for cell in ["4,5", "4.50", "4½", "4 ½ stars", "★★★★½"]],
        *[(cell, Rating(4, 5)) for cell in ["4/5", "4 / 5", "Rated 4.0 out of 5 stars", "4 of 5"]],
        ("−1", Rating(-1)),
        ("80%", Rating(80)),
        *[(cell, None) for cell in ["good", "inf", "4-5", "4 or 5", "1,234.5", "2024-04-05"]],
    ],
)
def test_spellings_of_a_rating(cell, rating):
    assert read_rating(cell) == rating


def test_a_rating_out_of_another_top_is_rejected():
    assert rejections_in("item,rating\na,4/5\nb,3/5\nc,4/10\n") == {
        4: "the rating '4/10' is not out of 5, as most are"
    }


def test_placeholder_authors_are_anonymous():
    nobody = ["Anonymous", "A Google user", "AMAZON CUSTOMER", "", "NULL", "\\N", "Gast"]
    somebody = ["Anonymous Rex", "google", "007"]
    content = as_csv([["item", "rating", "author"], *(["a", 4, who] for who in nobody + somebody)])
    reviews = reviews_in(content, anonymous=["gast"])
    assert [review.user_id for review in reviews] == [None] * len(nobody) + somebody


@pytest.mark.parametrize(
    "row", ["Total,,9,", "TOTAL:,2,4.5,2", "Grand total,,4.5,", ",Average rating,4.5,"]
)
def test_a_row_of_totals_is_not_a_review(row):
    assert rejections_in(f"item,user,rating,text\n7,1,4,ok\n{row}\n") == {3: "a row of totals"}


def test_a_row_of_totals_is_not_an_item():
    assert rejections_in("id,title\n7,Mug\nTotal,1\n") == {3: "a row of totals"}


def test_reviews_that_only_resemble_totals_are_kept():
    content = "item,user,rating,text\n7,,3,Average\nTotal,u1,4,Good film\n8,,3,Average\n"
    assert len(reviews_in(content)) == 3


def test_ids_that_a_spreadsheet_rounded_do_not_merge_items():
    assert rejections_in("isbn,rating\n9.78031E+12,4\n1E5,4\n") == {
        2: "a spreadsheet has rounded the item_id to '9.78031E+12'; export the column as text"
    }


def test_ids_stay_opaque_but_lookalikes_are_pointed_out():
    content = "item,rating\nMug,4\nPan,4\nmug.,5\n007,1\n7,1\n"
    assert [review.item_id for review in reviews_in(content)] == ["Mug", "Pan", "mug.", "007", "7"]
    assert "'Mug' and 'mug.'" in report_of(content).notes[0]


def test_null_is_not_a_review_id_that_rows_share():
    [review] = reviews_in("review_id,item,rating\nNULL,a,4\n")
    assert review.review_id is None
