"""Write tables in the forms that people save them in, and read them as an import would."""

import csv
import json
from io import BytesIO, StringIO

import polars as pl
import xlsxwriter

from app.ingest.accounting import file_report
from app.ingest.intake import read_upload
from app.ingest.item_rows import as_items
from app.ingest.options import ImportOptions
from app.ingest.review_rows import as_reviews
from app.store import exports, site

MAX_BYTES = 10**8


def intake_of(content, name="file", max_bytes=MAX_BYTES, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_upload(name, BytesIO(data), ImportOptions(**options), max_bytes)


def reviews_in(content, **options):
    """Return the reviews of a file in which no row is rejected, as they would be created."""
    tables = intake_of(content, **options).reviews
    assert [file_report(rows.source).rejections for rows in tables] == [[]] * len(tables)
    worded = pl.col("text", "title").fill_null("")
    return [review for rows in tables for review in as_reviews(rows.frame.with_columns(worded))]


def items_in(content, **options):
    [catalogue] = intake_of(content, **options).catalogues
    assert catalogue.source.rejected_count == 0
    return list(as_items(*catalogue))


def report_of(content, **options):
    [source] = intake_of(content, **options).sources
    return file_report(source)


def rejections_in(content, **options):
    return {each.line: each.cause for each in report_of(content, **options).rejections}


def contents(database):
    """Return everything that an import can change."""
    with database.read() as connection:
        reviews = [review for chunk in exports.all_reviews(connection) for review in chunk]
        items = [item for chunk in exports.all_items(connection) for item in chunk]
        return reviews, items, site.scale(connection)


def as_csv(rows, **dialect):
    text = StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_json_lines(records):
    return "".join(f"{json.dumps(record, default=str)}\n" for record in records)


def as_parquet(records):
    data = BytesIO()
    pl.DataFrame(records, infer_schema_length=None).write_parquet(data)
    return data.getvalue()


def as_workbook(*, hidden=(), **sheets):
    data = BytesIO()
    as_typed = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    dates = {"remove_timezone": True, "default_date_format": "dd/mm/yy"}
    with xlsxwriter.Workbook(data, as_typed | dates) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return data.getvalue()
