import csv
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.errors import InvalidError
from app.ingest.exporting import export
from app.ingest.importing import import_files
from app.ingest.options import ImportOptions
from app.ingest.records import Item, Review
from app.ingest.writing import keep_scale, post_reviews, put_items
from app.store import exports, tables
from models_core.reviews import Scale
from tests.ingest.files import contents, reviews_in

FORMS = ["parquet", "jsonl", "csv"]
FORMULAS = ["=1+1", "+cmd", "-2", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1"]
AWKWARD = [
    *FORMULAS,
    *["'=1", "'", " padded ", "Total", "Anonymous", "NULL", "\\N", "007", "1.5E+12", '="7"'],
    *["a\r\nb", "<b>x</b> &amp;", "a|b, c", "[1]", "\ufeff", "\u2028", '"', "x\na,4,,,,,,,,"],
]


def fill(database, reviews, items):
    with database.write() as connection:
        keep_scale(connection, Scale(-10, 10))
    outcomes = put_items(database, items) + post_reviews(database, reviews)
    assert not any(outcome.cause for outcome in outcomes)


def assert_round_trip(database, copy, form):
    with TemporaryDirectory() as folder:
        export(database, Path(folder), form)
        import_files(copy, [Path(folder)], ImportOptions())
        again = import_files(database, [Path(folder)], ImportOptions())
    assert contents(copy) == contents(database)
    assert (again.accepted, again.items.accepted) == (again.unchanged, again.items.unchanged)


@pytest.mark.parametrize("form", FORMS)
def test_importing_an_export_gives_the_same_store(database, other_database, form, monkeypatch):
    monkeypatch.setattr(exports, "CHUNK_ROWS", 2)
    reviews = [Review(each, -1, each, each, each, None, each, {each: -1}) for each in AWKWARD]
    items = [Item(each, each, [each], True, {each: [each, 1.0]}) for each in AWKWARD]
    fill(database, reviews, items)
    assert_round_trip(database, other_database, form)


TEXT = st.sampled_from(AWKWARD) | st.text(
    st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=12
)
NUMBER = st.floats(-10, 10)
MOMENT = st.datetimes(datetime(2, 1, 1), datetime(9998, 1, 1), timezones=st.just(UTC))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | NUMBER | TEXT, st.lists, max_leaves=4
)
MARKS = st.dictionaries(TEXT, NUMBER, max_size=2)
REVIEW = st.builds(Review, TEXT, NUMBER, st.none() | TEXT, TEXT, TEXT, MOMENT, st.none(), MARKS)
ITEM = st.builds(
    Item,
    *(TEXT, st.none() | TEXT, st.lists(TEXT, max_size=2), st.booleans()),
    st.dictionaries(TEXT, JSON, max_size=2),
)


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(reviews=st.lists(REVIEW, min_size=1, max_size=8), items=st.lists(ITEM, max_size=8))
def test_any_store_survives_a_round_trip(sqlite_database, other_database, form, reviews, items):
    for database in (sqlite_database, other_database):
        with database.write() as connection:
            for table in (tables.reviews, tables.items, tables.site):
                connection.execute(table.delete())
    fill(sqlite_database, reviews, items)
    assert_round_trip(sqlite_database, other_database, form)


def test_no_cell_of_a_csv_export_is_a_formula(sqlite_database, tmp_path):
    fill(sqlite_database, [Review(each, -1, each, each, each) for each in FORMULAS], [])
    path, _ = export(sqlite_database, tmp_path / "out", "csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for column in ("item_id", "user_id", "text", "title"):
        assert [row[column] for row in rows] == [f"'{each}" for each in FORMULAS]
    assert {(row["rating"], row["jmars_escaped"]) for row in rows} == {("-1.0", "yes")}


def test_an_apostrophe_in_anyone_elses_file_is_kept():
    assert reviews_in("item,rating,text\na,4,'=1+1\n")[0].text == "'=1+1"


@pytest.mark.parametrize("form", FORMS)
def test_a_catalogue_with_no_reviews_yet_makes_the_trip(sqlite_database, other_database, form):
    put_items(sqlite_database, [Item("a")])
    assert_round_trip(sqlite_database, other_database, form)


def test_an_export_overwrites_nothing_and_leaves_nothing_else(sqlite_database, tmp_path):
    paths = export(sqlite_database, tmp_path / "out", "csv")
    with pytest.raises(InvalidError, match="holds an export already"):
        export(sqlite_database, tmp_path / "out", "parquet")
    assert set((tmp_path / "out").iterdir()) == set(paths)
