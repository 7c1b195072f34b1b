from datetime import UTC, datetime

import pytest

from app.errors import InvalidError
from app.ingest.dates import read_date
from tests.ingest.files import as_csv, rejections_in, report_of, reviews_in

DAY = datetime(2024, 3, 15, tzinfo=UTC)
EVENING = datetime(2024, 3, 15, 17, 30, tzinfo=UTC)


def table(*dates):
    return as_csv([["item", "rating", "date"], *(["a", 4, date] for date in dates)])


def read(*dates, **options):
    return [review.created_at for review in reviews_in(table(*dates), **options)]


@pytest.mark.parametrize(
    "cell",
    [
        *[
            "2024-03-15",
            "2024/3/15",
            "2024.03.15",
            "20240315",
            "15/03/2024",
            "3/15/24",
            "15.3.2024",
        ],
        *["03.15.2024", "March 15, 2024", "15 Mar 2024", "15-Mar-24", "Friday, March 15th 2024"],
        *["03 15, 2024", "2024年3月15日", "45366", "Reviewed in Canada on March 15, 2024"],
        "15 Mar 2024 12:00 AM",
    ],
)
def test_spellings_of_a_day(cell):
    assert read(cell) == [DAY]


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-03-15T17:30:00Z", "2024-03-15 18:30:00+01:00", "2024-03-15 17:30:00 UTC"],
        *["2024-03-15 12:30:00 -0500", "3/15/24 17:30", "3/15/2024 5:30 PM", "15.03.2024, 17:30"],
        *["Fri, 15 Mar 2024 17:30:00 GMT", "March 15, 2024 at 1:30 p.m. EDT", "20240315173000"],
        *["1710523800", "1710523800000", "1710523800000000", "1.7105238E+09", "45366.7291666667"],
        *["Fri Mar 15 17:30:00 +0000 2024", "2024/03/15 17:30", "2024-03-15 23:00 +05:30"],
        "Fri Mar 15 2024 18:30:00 GMT+0100 (Central European Standard Time)",
    ],
)
def test_spellings_of_a_moment(cell):
    assert read(cell) == [EVENING]


@pytest.mark.parametrize(
    "cell", ["yesterday", "3 days ago", "March 15", "31/02/2024", "17:30", "7", "2024-13-01"]
)
def test_what_is_no_date_is_not_made_into_one(cell):
    assert read_date(cell, "day-first") is None


@pytest.mark.parametrize("cell", ["01/02/2024", "1-2-24 10:00", "Thu, 01/02/2024"])
def test_day_and_month_are_never_guessed(cell):
    with pytest.raises(InvalidError, match=f"'{cell}' can be read two ways; add --date-order"):
        read(cell, "03/03/2024")
    assert read(cell, date_order="day-first")[0].month == 2
    assert read(cell, date_order="month-first")[0].month == 1


def test_one_clear_date_settles_its_column():
    assert read("01/02/2024", "13/02/2024")[0].month == 2
    assert read("01/02/2024", "02/13/2024")[0].month == 1
    assert read("01.02.2024", "02.13.2024")[0].month == 1
    assert read("01.02.2024")[0].month == 2


def test_a_column_in_both_orders_is_refused():
    with pytest.raises(InvalidError, match="both day and month come first"):
        read("13/02/2024", "02/13/2024")
    assert rejections_in(table("13/02/2024", "02/13/2024"), date_order="day-first") == {
        3: "the date '02/13/2024' cannot be read"
    }


def test_signs_for_no_date_leave_it_out():
    assert read("", "NULL", "0000-00-00", "n/a", "2024-03-15") == [None] * 4 + [DAY]


def test_a_column_of_no_dates_costs_no_review_and_is_noted():
    report = report_of(table("a week ago", "yesterday"))
    assert (report.rejected, report.not_stored) == (0, ["date"])
    assert "reads as a date" in report.notes[0]
