"""Any table reads back the same from every form; a file that cannot be read says why."""

import gzip
import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from app.errors import InvalidError, TooLargeError
from app.ingest.records import Review
from tests.ingest.files import (
    as_csv,
    as_json_lines,
    as_parquet,
    as_records,
    as_workbook,
    intake_of,
    report_of,
    reviews_in,
)

HEADER = ["Product ID", "Stars", "Reviewer", "Review Body", "Headline", "Date"]
WESTERN = st.sampled_from("abcXYZ0159 \n\t,;|\"'\\/#=<>{}[]:.-&é€’")
ANY_SCRIPT = WESTERN | st.characters(categories=["L", "M", "N", "P", "S"]) | st.just("\u2028")


def tables(letters):
    """Reviews as a clean file holds them: no padding, and no word that stands for "none"."""
    text = st.text(letters, max_size=30).map(str.strip).filter(lambda each: each != "\\N")
    ids = st.from_regex(r"[0-9]{1,12}", fullmatch=True) | text.map("id {}.".format)
    moments = st.integers(2 * 10**8, 4 * 10**9).map(lambda at: datetime.fromtimestamp(at, UTC))
    ratings = st.integers(0, 100).map(lambda tenths: tenths / 10)
    fields = st.tuples(ids, ratings, st.none() | ids, text, text, st.none() | moments)
    return st.lists(fields.map(lambda each: Review(*each)), min_size=1, max_size=6)


def rows_of(reviews):
    return [HEADER, *(review[: len(HEADER)] for review in reviews)]


FORMS = {
    **{f"csv{mark!r}": lambda rows, mark=mark: as_csv(rows, delimiter=mark) for mark in ",;\t|"},
    "json": lambda rows: json.dumps(as_records(rows), default=str, ensure_ascii=False),
    "wrapped json": lambda rows: json.dumps({"data": as_records(rows)}, default=str, indent=2),
    "json lines": lambda rows: as_json_lines(as_records(rows)),
    "parquet": lambda rows: as_parquet(as_records(rows)),
    "workbook": lambda rows: as_workbook(reviews=rows),
}


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=25)
@given(reviews=tables(ANY_SCRIPT), packed=st.booleans())
def test_any_table_reads_back_the_same_from_every_form(form, reviews, packed):
    content = FORMS[form](rows_of(reviews))
    data = content.encode() if isinstance(content, str) else content
    assert reviews_in(gzip.compress(data) if packed else data) == reviews


@given(
    reviews=tables(WESTERN),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "windows-1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.sampled_from(
        [
            [],
            [["Reviews, 2024"]],
            [["Product", "Reviews"], []],
            [["Shop:", "North"], ["Rows:", 6], []],
        ]
    ),
    gap=st.sampled_from([[], [[]], [[""] * 6]]),
    padding=st.sampled_from(["{}", " {} ", "{}\xa0"]),
    rating=st.sampled_from(["{}", "{} stars", "{}/10", "{} out of 10"]),
    decimal=st.sampled_from(".,"),
    date=st.sampled_from(["%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M:%S", "%b %d, %Y %I:%M:%S %p"]),
)
def test_a_file_as_people_save_it_gives_the_same_as_a_clean_one(
    reviews, separator, encoding, line_end, above, gap, padding, rating, decimal, date
):
    rows = [*above, [padding.format(name.upper()) for name in HEADER]]
    for review in reviews:
        typed = review._replace(
            rating=rating.format(str(review.rating).replace(".", decimal)),
            created_at=review.created_at and review.created_at.strftime(date),
        )
        rows += [[padding.format(cell or "") for cell in typed[: len(HEADER)]], *gap]
    text = as_csv(rows, delimiter=separator, lineterminator="\n").replace("\n", line_end)
    assert reviews_in(text.encode(encoding)) == reviews


SOUND = [FORMS[form](rows_of([Review("007", 4.0, "u1", 'a "b"\nc')] * 3)) for form in FORMS]


@settings(max_examples=300)
@example(SOUND[0], 0, 10**6, b"\xff\xfe")
@given(st.sampled_from(SOUND), st.integers(0, 6000), st.integers(0, 40), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_a_crash(sound, at, lost, noise):
    data = sound.encode() if isinstance(sound, str) else sound
    at %= len(data)
    with suppress(InvalidError, TooLargeError):
        assert intake_of(data[:at] + noise + data[at + lost :]).sources


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "There are no rows in file"),
        (b"item,rating\n", "There are no rows in file"),
        (b"[]", "There are no rows in file"),
        (b"[{}, {}]", "There are no rows in file"),
        (b"u1,007,4\n", "it has no header; give the rating's position"),
        (gzip.compress(b"item,rating\na,4\n" * 50)[:-9], "damaged or incomplete gzip"),
        (as_parquet([{"item": "a", "rating": 4}])[:-9], "damaged or incomplete Parquet"),
        (as_workbook(reviews=[["item", "rating"]])[:-40], "not a readable workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not a workbook, Parquet, or text"),
        ("item,rating\na,4\n".encode("utf-16-le"), "marked UTF-16"),
        (b"<!DOCTYPE html><p>Please log in", "HTML or XML"),
        (b'[{"item": "a", "rating": 4},\n {"item": ', "not valid JSON .*line 2"),
        (b"just some words\n", "no column with values looks like the rating"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_one_sentence_with_its_name_and_the_cause(content, cause):
    with pytest.raises(InvalidError, match=cause) as refusal:
        intake_of(content)
    assert "file" in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_falling_back_on_windows_1252_is_not_silent():
    assert "windows-1252" in report_of("item,rating\nкофе,4\n".encode("windows-1251")).notes[0]
    assert report_of("item,rating\nкофе,4\n").notes == []


def test_a_markdown_fence_is_not_a_row_but_counts_as_a_line():
    report = report_of("```csv\nitem,rating\na,4\nb,\n```\n")
    assert (report.rows, [each.line for each in report.rejections]) == (2, [4])


@pytest.mark.parametrize("form", FORMS)
def test_a_columns_name_is_never_a_pattern(form):
    rows = [["item", "rating", "*", "^.*$", "^x rating$"], ["a", 4, "b", "c", 3]]
    assert reviews_in(FORMS[form](rows)) == [Review("a", 4, aspect_ratings={"x": 3})]
