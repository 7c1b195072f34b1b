"""Ids for rows that have none. Stores hold these ids, so the recipe must never change."""

from hashlib import blake2b

import polars as pl

from app.ingest.cells import read_cells
from app.ingest.formats.table import CHUNK_ROWS


def with_content_ids(reviews: pl.DataFrame) -> pl.DataFrame:
    """Name one table's reviews by their content, the same in whatever form it was saved.

    Aspect marks are left out, so that importing a file again can add them. Identical anonymous
    rows may be different people's, so they are numbered.
    """
    if not reviews["review_id"].has_nulls():
        return reviews
    # The item's digest comes first, so that one item's reviews are neighbours in the index of ids.
    items = read_cells(reviews["item_id"], lambda item: _digest(item.encode(), 3), pl.String())
    ids = items + pl.concat(map(_content_digests, reviews.iter_slices(CHUNK_ROWS)))
    repeats = (reviews["user_id"].is_null() & ~ids.is_first_distinct()).arg_true()
    numbered = pl.format("{}-{}", "id", pl.int_range(1, pl.len() + 1).over("id"))
    ids = ids.scatter(repeats, ids.gather(repeats).to_frame("id").select(numbered).to_series())
    return reviews.with_columns(pl.coalesce("review_id", ids))


def _content_digests(reviews: pl.DataFrame) -> pl.Series:
    fields = [
        pl.col("item_id", "user_id", "title", "text"),
        (pl.col("rating") * 1e6).round().cast(pl.Int64, strict=False),
        pl.col("created_at").dt.epoch("us"),
    ]
    content = pl.concat_str([part.cast(pl.String).fill_null("") for part in fields], separator="\0")
    contents = reviews.select(content.cast(pl.Binary)).to_series()
    return pl.Series([_digest(each, 12) for each in contents.to_list()], dtype=pl.String)


def _digest(data: bytes, size: int) -> str:
    return blake2b(data, digest_size=size).hexdigest()
