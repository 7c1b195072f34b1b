"""Ids for rows that have none. Stores hold these ids, so the recipe must never change."""

from hashlib import blake2b

import polars as pl

from app.ingest.cells import read_cells
from app.ingest.formats.table import CHUNK_ROWS


def with_content_ids(reviews: pl.DataFrame) -> pl.DataFrame:
    """Name one table's reviews by their content, the same in whatever form it was saved.

    Aspect marks are left out, so that importing a file again can add them.
    """
    if not reviews["review_id"].has_nulls():
        return reviews
    # The item's digest comes first, so that one item's reviews are neighbours in the index of ids.
    items = read_cells(reviews["item_id"], lambda item: _digest(item.encode(), 3), pl.String())
    ids = items + pl.concat(map(_content_digests, reviews.iter_slices(CHUNK_ROWS)))
    return reviews.with_columns(pl.coalesce("review_id", _numbered(reviews, ids)))


def _numbered(reviews: pl.DataFrame, ids: pl.Series) -> pl.Series:
    """Number the identical rows that are reviews of their own.

    Anonymous ones may be different people's. A user's is one if they said something else of the
    item in between and no date tells the order, since their last word counts.
    """
    content, user, occasion = pl.col("id"), pl.col("user_id"), ("user_id", "item_id", "created_at")
    repeated = content.is_duplicated()
    is_new = user.is_null() | content.ne_missing(content.shift().over(occasion))
    repeats = (
        reviews.select(*occasion, id=ids)
        .with_row_index("at")
        .filter(repeated | user.is_in(user.filter(repeated).implode()))
        .with_columns(is_new=is_new)
        .with_columns(number=pl.col("is_new").cum_sum().over("id") - 1)
        .filter(pl.col("number") > 0)
        .select("at", id=pl.format("{}-{}", "id", "number"))
    )
    return ids.scatter(repeats["at"], repeats["id"])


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
