import gzip
import json
from io import BytesIO

import pytest
import xlsxwriter

from app.errors import InvalidError, TooLargeError
from app.ingest.limits import MAX_COLUMNS, MAX_ID_LENGTH, MAX_NESTING, MAX_TEXT_LENGTH
from tests.ingest.files import as_csv, as_json_lines, as_parquet, as_workbook, intake_of

LONG = [["item", "rating", "text"], *([f"i{n}", 4, f"{n}{'a' * 1000}"] for n in range(100))]


@pytest.mark.parametrize(
    "content",
    [
        as_csv(LONG).encode(),
        gzip.compress(as_csv(LONG).encode()),
        as_parquet([{"item": "a", "rating": 4, "text": "a" * 1000}] * 100),
        as_workbook(reviews=LONG),
        as_workbook(reviews=[LONG[0], *[LONG[1]] * 100]),  # one shared string, many times over
    ],
    ids=["plain", "gzip", "parquet", "workbook", "shared strings"],
)
def test_the_size_limit_holds_after_unpacking(content):
    assert intake_of(content, max_bytes=200_000).reviews[0].frame.height == 100
    with pytest.raises(TooLargeError, match=r"50,000 bytes.*JMARS_MAX_IMPORT_BYTES"):
        intake_of(content, max_bytes=50_000)


def nested(depth):
    return '{"item": "a", "rating": 4, "extra": ' + "[" * depth + "]" * depth + "}"


@pytest.mark.parametrize("form", ["[{0}]", "{0}\n{0}\n"], ids=["document", "lines"])
def test_deep_nesting_is_refused(form):
    assert intake_of(form.format(nested(MAX_NESTING))).reviews
    for depth in (MAX_NESTING + 1, 100_000):
        with pytest.raises(TooLargeError, match="nested more than 32 deep"):
            intake_of(form.format(nested(depth)))


@pytest.mark.parametrize(
    "content",
    [
        "item,rating" + ",x" * MAX_COLUMNS + "\na,4\n",
        as_json_lines({"item": "a", "rating": 4, f"key{n}": 1} for n in range(MAX_COLUMNS)),
        json.dumps([{f"key{n}": 1 for n in range(100 * MAX_COLUMNS)}]),
    ],
    ids=["csv", "a new key in each line", "one wide record"],
)
def test_too_many_columns_are_refused(content):
    with pytest.raises(TooLargeError, match="1,000 columns"):
        intake_of(content)


def test_one_far_cell_of_a_workbook_does_not_become_a_grid_of_billions():
    data = BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "item")
        sheet.write("ALL1048576", 1)
    with pytest.raises(TooLargeError, match="cells"):
        intake_of(data.getvalue())


def test_quotes_that_never_close_do_not_take_quadratic_time():
    with pytest.raises(InvalidError, match="too many quotes are never closed"):
        intake_of("item,rating,text\n" + 'a",4,"b\n' * 5000)


def test_an_overlong_cell_costs_only_its_row(sqlite_database, load):
    rows = [
        ["item", "rating", "text"],
        ["i" * MAX_ID_LENGTH, 4, "t" * MAX_TEXT_LENGTH],
        ["i" * (MAX_ID_LENGTH + 1), 4, ""],
        ["i", 4, "t" * (MAX_TEXT_LENGTH + 1)],
    ]
    report = load(sqlite_database, as_csv(rows))
    assert report.created == 1
    assert [(each.line, each.cause) for each in report.files[0].rejections] == [
        (3, "item_id is longer than 512 characters"),
        (4, "the text is longer than 100,000 characters"),
    ]
