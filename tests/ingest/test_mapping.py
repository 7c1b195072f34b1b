import re
import shlex

import pytest

from app.errors import InvalidError
from app.ingest.records import Item, Review
from tests.ingest.files import items_in, report_of, reviews_in


@pytest.mark.parametrize(
    "header",
    [
        "item_id,rating,user_id,text",
        "asin,overall,reviewerID,reviewText",
        "product_handle,stars,Author,Review Body",
        " PRODUCT  ID ,Star-Rating,Customer Name,COMMENTS",
        "movieId,Rating (1-5),userId,review",
        "SKU,Score,email,Feedback",
        "Package Name,Review Stars,Display Name,Review Content",
        "comment_post_ID,rating,comment_author,comment_content",
    ],
)
def test_usual_names_are_recognised_in_any_case_or_spacing(header):
    assert reviews_in(f"{header}\n007,4,u1,Fine\n") == [Review("007", 4, "u1", "Fine")]


def test_an_id_is_preferred_to_a_name_and_the_rest_is_reported():
    report = report_of("id,Product Name,Product ID,Rating,Average Rating\n1,Mug,7,4,4.4\n")
    assert report.columns == {
        "item_id": "Product ID",
        "rating": "Rating",
        "item_title": "Product Name",
    }
    assert report.not_stored == ["id", "Average Rating"]


def test_two_candidates_are_named_with_flags_that_work():
    content = "Book Id,My Rating,Average Rating\n7,5,3.9\n"
    with pytest.raises(InvalidError, match="more than one column could be the rating") as refusal:
        reviews_in(content)
    flags = [shlex.split(flag)[0] for flag in re.findall(r"--map ('.*?')", str(refusal.value))]
    assert [reviews_in(content, map=[flag])[0].rating for flag in flags] == [5, 3.9]


def test_an_average_alone_is_not_taken_for_the_rating():
    with pytest.raises(InvalidError, match="only an average could be the rating"):
        reviews_in("item,user,Average Rating\n7,u1,3.9\n")


@pytest.mark.parametrize("column", ["Note finale", "note_finale", "3"])
def test_map_takes_a_name_however_spelt_or_a_position(column):
    content = "Avis\nProduit,rating,Note finale,text\n7,1,5,private\n"
    reviews = reviews_in(content, map=["Item-ID=Produit", f"rating={column}", "text="])
    assert reviews == [Review("7", 5)]


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ("stars=rating", "the fields are item_id, rating"),
        ("rating", "takes FIELD=COLUMN"),
        ("rating=note", "no column 'note' among 'item', 'rating'"),
        ("rating=3", "no column '3'"),
    ],
)
def test_a_wrong_map_is_explained(pair, cause):
    with pytest.raises(InvalidError, match=cause):
        reviews_in("item,rating\n7,4\n", map=[pair])


@pytest.mark.parametrize("options", [{"item_id": ""}, {"anonymous": ["\udcff"]}, {"map": ["\0"]}])
def test_an_option_that_no_store_could_hold_is_refused(options):
    with pytest.raises(InvalidError, match=r"^--[a-z-]+ (is empty|holds a)"):
        reviews_in("item,rating\n7,4\n", **options)


def test_a_file_about_one_item_needs_its_id():
    content = "author,rating\nu1,4\n"
    with pytest.raises(InvalidError, match="--item-id ID"):
        reviews_in(content)
    assert reviews_in(content, item_id="shop") == [Review("shop", 4, "u1")]


def test_one_persons_export_takes_their_id_and_not_the_books_author():
    assert reviews_in("Book Id,Author,Rating\n7,A Writer,4\n", user_id="me") == [
        Review("7", 4, "me")
    ]


def test_aspect_marks_are_recognised_or_named():
    content = "item,rating,Service Rating,content_rating,Rooms\n7,4,5,PG,3\n8,4,,PG,n/a\n"
    assert [each.aspect_ratings for each in reviews_in(content)] == [{"service": 5}, None]
    named = reviews_in(content, marks=["Rooms,staff=Service Rating"])
    assert named[0].aspect_ratings == {"rooms": 3, "staff": 5}


@pytest.mark.parametrize(
    ("header", "cell", "categories"),
    [
        ("category", "Food, Wine", ["Food, Wine"]),
        ("categories", "Food, Wine", ["Food", "Wine"]),
        ("genres", "Food, Wine|Travel", ["Food, Wine", "Travel"]),
        ("categories", "['Food', 'Wine']", ["Food", "Wine"]),
    ],
)
def test_a_catalogue_is_known_by_its_columns(header, cell, categories):
    content = f'id,name,{header},hidden\n007,Vector<int>,"{cell}",Yes\n'
    assert items_in(content) == [Item("007", "Vector<int>", categories, hidden=True)]


def test_a_catalogue_stays_one_when_the_reviews_beside_it_are_mapped():
    assert items_in("id,title\n7,Mug\n", map=["rating=My Rating"]) == [Item("7", "Mug")]


def test_a_catalogues_columns_can_be_mapped():
    items = items_in("Nr,Titel\n7,Becher\n", catalogue=True, item_map=["item_id=Nr", "title=2"])
    assert items == [Item("7", "Becher")]
