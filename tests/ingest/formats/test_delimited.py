from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import InvalidError
from app.ingest.formats.text import lines_of
from app.ingest.records import Review
from tests.ingest.files import rejections_in, report_of, reviews_in


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('a 12" pan', 'a 12" pan'),
        ('"Great" pan', '"Great" pan'),
        ('"never closed', '"never closed'),
        ('"he said "wow", twice"', 'he said "wow", twice'),
        ('"he said \\"wow\\", twice"', 'he said "wow", twice'),
        ('"two\nlines, one ""quote"""', 'two\nlines, one "quote"'),
        ('"good,\nbad,ugly,fine"', "good,\nbad,ugly,fine"),
    ],
)
def test_quotes_in_a_text_disturb_no_other_row(cell, text):
    reviews = reviews_in(f'item,rating,text\na,4,{cell}\nb,5,plain\nc,3,"quoted, properly"\n')
    assert [review.text for review in reviews] == [text, "plain", "quoted, properly"]


@pytest.mark.parametrize("separator", ",\t")
def test_an_open_quote_and_a_later_inch_mark_do_not_swallow_the_rows_between(separator):
    content = 'item,rating,text\na,4,"so good\nb,5,fine\n\nc,3,only 12"\nd,2,bad\n'
    reviews = reviews_in(content.replace(",", separator))
    assert [review.text for review in reviews] == ['"so good', "fine", 'only 12"', "bad"]


def test_lines_are_counted_as_an_editor_shows_them():
    content = 'My shop\n\nitem,rating,text\na,4,"two\nlines"\n\nb,lots,x\nc,4,too,many\n'
    assert rejections_in(content) == {
        7: "the rating 'lots' is not a number",
        8: "4 cells, where the header has 3; a cell that holds ',' needs quotes",
    }


def test_a_title_of_usual_names_is_not_the_header():
    assert reviews_in("Product:,Mug,Rating:,All\n\nitem,rating\na,4\n") == [Review("a", 4)]


def test_trailing_separators_short_rows_and_repeated_headers_are_harmless():
    content = "sep=;\nitem;rating;text\na;4;ok;;\nitem;rating;text\nb;5\n"
    assert reviews_in(content) == [Review("a", 4, text="ok"), Review("b", 5)]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("item,rating,text\na,4,5,\nb,3,ok\n", {}),
        ("item,rating,text\na,4,5,\nb,3\n", {}),
        ("item,rating,text\na,4,5,,\nb,3,ok,\n", {}),
        ("item,rating,text,\na,4,5,\nb,3,ok\n", {}),
        ("item,rating,votes,text\na,4,5,2,\nb,3,1,\n", {}),
        ("item,rating,Rooms,text\na,3.0,4,5,\nb,3,1,ok\n", {"marks": ["rooms"]}),
        ("item,Note,text\na,4,5,\nb,3,ok\n", {"map": ["rating=note"]}),
        ("b,3,ok\na,4,5,\n", {"map": ["item_id=1", "rating=2"]}),
    ],
)
def test_a_decimal_comma_does_not_pass_for_a_trailing_separator(content, options):
    [(line, cause)] = rejections_in(content, **options).items()
    assert line == 2
    assert cause.startswith("'4,5' may be a rating with a decimal comma")


@pytest.mark.parametrize(
    ("content", "ratings"),
    [
        ('item,rating,text\na,"4,5",,\nb,3,ok\n', [4.5, 3]),
        ('item,rating,text\na,4,"5",\nb,3,5 stars!,\nc,2,ok\n', [4, 3, 2]),
        ("item,rating,text\na,4,5,\nb,3,ok,\n", [4, 3]),
        ("item,rating,votes\na,4,5,\nb,3,2,\n", [4, 3]),
        ("item,rating,votes,text\na,4,5,\nb,3,2,ok\n", [4, 3]),
        ("user,item,rating\n1,2,4,\n1,3,3\n", [4, 3]),
        ("item;rating;text\na;4;5;\nb;3,5;\n", [4, 3.5]),
    ],
)
def test_trailing_separators_that_split_no_rating_are_harmless(content, ratings):
    assert [review.rating for review in reviews_in(content)] == ratings


def test_a_file_in_which_every_rating_is_split_is_refused():
    with pytest.raises(InvalidError, match="line 2: '4,5' may be a rating with a decimal comma"):
        reviews_in("item,rating,text\na,4,5,\nb,3,7,\n")


def test_a_file_without_a_header_keeps_its_first_row():
    reviews = reviews_in("u1,007,4.0\nu2,008,5.0\n", map=["user_id=1", "item_id=2", "rating=3"])
    assert reviews == [Review("007", 4, "u1"), Review("008", 5, "u2")]


@pytest.mark.parametrize("above", ["", "Stars\n", "2024\nStars\n"])
def test_a_single_column_of_ratings_is_a_table(above):
    reviews = reviews_in(f"{above}4\n5\n", item_id="a", map=["rating=1"])
    assert reviews == [Review("a", 4), Review("a", 5)]


def test_blank_and_repeated_names_stay_apart():
    report = report_of("item,rating,,x,x,x (4)\na,4,1,2,3,4\n")
    assert len(set(report.not_stored)) == 4


@given(st.text("a\r\n\u2028", max_size=8), st.integers(65_528, 65_537))
def test_lines_end_in_the_same_places_across_a_block_boundary(text, before):
    text = "a" * before + text
    assert list(lines_of(text)) == list(StringIO(text, newline=""))
