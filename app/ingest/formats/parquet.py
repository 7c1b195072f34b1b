"""Parquet files."""

from io import BytesIO

import polars as pl
import polars.selectors as cs

from app.errors import InvalidError
from app.ingest.formats.records import tabulate
from app.ingest.formats.table import Table, check_shape, check_size, distinct_names


def read_parquet(name: str, data: bytes, max_bytes: int) -> Table:
    """Read typed columns as strings. Nested ones are laid out as they would be from JSON."""
    try:
        scan = pl.scan_parquet(BytesIO(data))
        check_shape(scan.select(pl.len()).collect().item(), scan.collect_schema().len())
        chunks, size = [_as_strings(scan.clear().collect())], 0.0
        for chunk in scan.collect_batches():
            chunks.append(_as_strings(chunk))
            size += _unpacked_size(chunks[-1])
            check_size(size, max_bytes)
        cells = pl.concat(chunks)
        if any(dtype.is_nested() for dtype in cells.dtypes):
            return Table(name, *tabulate(enumerate(cells.iter_rows(named=True), 1)), "row")
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InvalidError("it is a damaged or incomplete Parquet file") from None
    return Table(name, cells, pl.int_range(1, cells.height + 1, eager=True), "row")


def _as_strings(frame: pl.DataFrame) -> pl.DataFrame:
    frame.columns = distinct_names(frame.columns)
    # Older writers leave text unmarked, as binary; but so is a picture.
    binary = [
        pl.Series(
            column.name, [(cell or b"").decode(errors="replace") for cell in column], pl.String
        )
        for column in frame.select(cs.binary())
    ]
    return frame.with_columns(
        *binary,
        cs.float().fill_nan(None).cast(pl.String).str.strip_suffix(".0"),
        cs.duration().dt.to_string(),
    ).with_columns((~cs.nested()).cast(pl.String))


def _unpacked_size(cells: pl.DataFrame) -> float:
    """Count a repeated text each time: polars holds it once, but the store will not."""
    texts = sum(column.str.len_bytes().cast(pl.Int64).sum() for column in cells.select(cs.string()))
    return float(texts) + cells.select(cs.nested()).estimated_size()
