import csv
from datetime import UTC, datetime
from hashlib import blake2b

import pytest
import sqlalchemy as sa

from app.errors import InvalidError
from app.ingest import importing
from app.ingest.accounting import write_rejected
from app.ingest.importing import import_files, store_intake
from app.ingest.options import ImportOptions
from app.ingest.records import Item, Review
from app.store import tables
from app.store.changes import last_position
from tests.ingest.files import as_csv, as_workbook, contents, intake_of

MIXED = [
    ["review_id", "item", "product_name", "user", "rating", "text"],
    ["r1", "007", "Mug", "u1", 4, "first"],
    ["", "007", "Mug", "", 5, "same"],
    ["", "007", "Mug", "", 5, "same"],
    ["", "008", "Pan", "u2", 3, "twice"],
    ["r1", "008", "Pan", "u1", 4, "of another item"],
    ["", "008", "Pan", "u2", 3, "twice"],
    ["", "009", "Pot", "u2", "", "unrated"],
    ["", "008", "Pan", "u3", 50, "stray"],
    ["r1", "007", "Mug", "u1", 2, "edited"],
    ["", "010", "Lid", "u3", 1, "last"],
]


def counts(report):
    return report.created, report.updated, report.unchanged, report.rejected


def position(database):
    with database.read() as connection:
        return last_position(connection)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(importing, "SMALLEST_BATCH", 2)


@pytest.mark.usefixtures("small_batches")
def test_every_row_is_counted_and_importing_again_changes_nothing(database, load):
    report = load(database, as_csv(MIXED))
    reviews, items, _ = before = contents(database)
    assert counts(report) == (5, 1, 1, 3)
    assert [each.line for each in report.files[0].rejections] == [6, 8, 9]
    assert [review.text for review in reviews] == ["edited", "same", "same", "twice", "last"]
    assert [item[:2] for item in items] == [("007", "Mug"), ("008", "Pan"), ("010", "Lid")]

    logged = position(database)
    assert counts(load(database, as_workbook(again=MIXED))) == (0, 0, 7, 3)
    assert (contents(database), position(database)) == (before, logged)


@pytest.mark.usefixtures("small_batches")
def test_a_dry_run_reports_the_same_and_writes_nothing(database, load):
    dry = load(database, as_csv(MIXED), dry_run=True)
    assert (contents(database), position(database)) == (([], [], None), 0)
    assert dry == load(database, as_csv(MIXED)).model_copy(update={"dry_run": True})


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("share", [0, 0.3, 0.8])
def test_an_interrupted_import_ends_the_same_when_repeated(database, other_database, load, share):
    def interrupt(done):
        if done >= share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store_intake(database, intake_of(as_csv(MIXED)), ImportOptions(), interrupt)
    assert len(contents(database)[0]) < 5
    load(database, as_csv(MIXED))
    load(other_database, as_csv(MIXED))
    assert contents(database) == contents(other_database)


def test_bulk_inserts_store_every_character_as_it_is(database, load):
    text = "tab\there\n\\.\n\\N 'single' \"double\" %s %(x)s ? 東京 🎬"
    moment = datetime(2024, 3, 15, 17, 30, 1, 250, UTC)
    rows = [["item", "rating", "text", "date", "Food Rating"], ["a/b", 4.1, text, moment, 2]]
    load(database, as_csv([*rows, ["a/b", 5]]))
    reviews = [review._replace(review_id=None) for review in contents(database)[0]]
    assert reviews == [
        Review("a/b", 4.1, None, text, "", moment, None, {"food": 2}),
        Review("a/b", 5),
    ]
    with database.read() as connection:  # spelt as SQLAlchemy does, or SQLite would not find it
        assert connection.scalar(
            sa.select(sa.func.count()).where(tables.reviews.c.created_at == moment)
        )


def test_content_ids_never_change(sqlite_database, load):
    load(sqlite_database, "item,rating,text,date\n" + "007,4.5,Fine,2024-03-15\n" * 2)
    item = blake2b(b"007", digest_size=3).hexdigest()
    content = "\0".join(["007", "", "", "Fine", "4500000", "1710460800000000"])
    first = item + blake2b(content.encode(), digest_size=12).hexdigest()
    assert [review.review_id for review in contents(sqlite_database)[0]] == [first, f"{first}-1"]


def test_a_large_import_is_one_change_and_not_one_for_each_row(sqlite_database, load):
    load(sqlite_database, "item,user,rating\n" + "".join(f"a,u{n},4\n" for n in range(1500)))
    assert position(sqlite_database) == 2  # the scale, and the reviews


def test_a_catalogue_changes_only_the_fields_it_has(database, load):
    load(database, "id,title,category\n7,Mug,Kitchen\n8,Pan,Kitchen\n")
    report = load(database, "id,title,hidden\n7,Cup,\n8,,no\n9,Pot,maybe\n,Lid,no\n")
    load(database, "item,product name,rating\n7,Beaker,4\n")
    assert counts(report.items) == (0, 1, 1, 2)
    assert contents(database)[1] == [
        Item("7", "Cup", ["Kitchen"], hidden=False),
        Item("8", "Pan", ["Kitchen"], hidden=False),
    ]


@pytest.fixture
def folder(tmp_path):
    files = {
        "2023/reviews.csv": "item,rating\na,4\n",
        "2024/reviews.json": '[{"item": "b", "rating": 5}]',
        "products.csv": "id,title\na,Mug\n",
        "README.txt": "Exported on Monday, by hand.\n",
        ".checkpoints/reviews.csv": "item,rating\nc,1\n",
        "~$reviews.xlsx": "a lock",
        "logo.png": "a picture",
    }
    for name, content in files.items():
        (tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "shop" / name).write_text(content)
    return tmp_path / "shop"


def test_a_folder_gives_its_data_files_once_each(sqlite_database, folder):
    paths = [folder, folder / "2023/../2023/reviews.csv"]
    report = import_files(sqlite_database, paths, ImportOptions(), [folder / "products.csv"])
    names = [file.name for file in report.files]
    assert names == ["2023/reviews.csv", "2024/reviews.json", "products.csv"]
    assert (report.created, report.items.created, report.skipped) == (2, 1, ["README.txt"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [('[{"item": ', "not valid JSON"), ("item,rating\nx,4/10\n", "but the rest on 1:5")],
)
def test_one_refused_file_keeps_all_from_being_stored(sqlite_database, folder, content, cause):
    (folder / "last.txt").write_text(content)
    with pytest.raises(InvalidError, match=f"last.txt.*{cause}"):
        import_files(sqlite_database, [folder], ImportOptions())
    assert contents(sqlite_database) == ([], [], None)


def test_rejected_rows_are_written_so_that_they_can_be_corrected(sqlite_database, load, tmp_path):
    intake = intake_of("item,rating,text\na,4,fine\nb,50,=1+1\nc,4,too,many\nd,3,ok\n")
    store_intake(sqlite_database, intake, ImportOptions())
    write_rejected(intake.sources, path := tmp_path / "rejected.csv")
    text = path.read_text("utf-8-sig")
    stray, damaged = csv.DictReader(text.splitlines())
    assert (stray["text"], stray["rejected_at"]) == ("'=1+1", "file, line 3")
    assert "outside the scale" in stray["rejected_for"]
    assert damaged["rejected_text"] == "c,4,too,many"

    load(sqlite_database, text.replace('"50"', "5"))
    assert contents(sqlite_database)[0][-1][:4] == ("b", 5, None, "=1+1")


def test_a_file_without_a_column_of_words_keeps_the_stored_ones(database, load):
    load(database, "review_id,item,rating,text,title\nr,a,4,Good,Hi\n")
    assert counts(load(database, "review_id,item,rating\nr,a,2\n")) == (0, 1, 0, 0)
    assert contents(database)[0] == [Review("a", 2, None, "Good", "Hi", review_id="r")]
    load(database, "review_id,item,rating,title\nr,a,2,\ns,a,3,Other\n")
    assert contents(database)[0][0] == Review("a", 2, None, "Good", "", review_id="r")


@pytest.mark.parametrize(
    ("ratings", "stored"), [("535", "535"), ("55355", "535"), ("53535", "53535"), ("55", "5")]
)
def test_a_users_last_undated_rating_is_stored_last(database, load, ratings, stored):
    content = "user,item,rating\n" + "".join(f"u,i,{rating}\nu,j,1\n" for rating in ratings)
    load(database, content)
    reviews, _, _ = before = contents(database)
    assert [each.rating for each in reviews if each.item_id == "i"] == list(map(float, stored))
    assert counts(load(database, content)) == (0, 0, 2 * len(ratings), 0)
    assert (contents(database), len(reviews)) == (before, len(stored) + 1)


def test_a_repeated_row_whose_date_orders_it_is_stored_once(sqlite_database, load):
    rows = "user,item,rating,date\nu,i,5,2024-03-15\nu,i,3,2024-03-16\nu,i,5,2024-03-15\n"
    assert counts(load(sqlite_database, rows)) == (2, 0, 1, 0)
