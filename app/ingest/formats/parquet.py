"""Parquet files."""

from io import BytesIO

import polars as pl
import polars.selectors as cs

from app.errors import InvalidError
from app.ingest.formats.records import tabulate
from app.ingest.formats.table import Table, check_shape, check_size


def read_parquet(name: str, data: bytes, max_bytes: int) -> Table:
    """Read typed columns as strings. Nested ones are laid out as they would be from JSON."""
    try:
        scan = pl.scan_parquet(BytesIO(data)).with_columns(cs.binary().cast(pl.String))
        check_shape(scan.select(pl.len()).collect().item(), scan.collect_schema().len())
        chunks, size = [scan.clear().collect()], 0.0
        for chunk in scan.collect_batches():
            size += chunk.estimated_size()
            check_size(size, max_bytes)
            chunks.append(chunk)
        frame = pl.concat(chunks)
        if any(dtype.is_nested() for dtype in frame.dtypes):
            return Table(name, *tabulate(enumerate(frame.iter_rows(named=True), 1)), "row")
        cells = frame.with_columns(
            cs.float().cast(pl.String).str.strip_suffix(".0"), cs.duration().dt.to_string()
        ).cast(pl.String)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InvalidError("it is a damaged or incomplete Parquet file") from None
    return Table(name, cells, pl.int_range(1, frame.height + 1, eager=True), "row")
