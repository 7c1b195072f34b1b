"""Ids for reviews that arrive without one."""

from hashlib import blake2b
from unicodedata import normalize

from app.ingest.records import Review


def content_id(review: Review) -> str:
    """Return the id of a file's row, the same in whatever form the file was saved.

    Aspect marks are left out, so that importing a file again can add them. The item's digest
    comes first, so that one item's reviews are neighbours in the index of ids.
    """
    written = review.created_at.timestamp() if review.created_at else ""
    content = f"{review.user_id or ''}\0{review.rating}\0{written}\0{review.title}\0{review.text}"
    item = _digest(review.item_id, 3)
    return item + _digest(normalize("NFC", f"{review.item_id}\0{content}"), 12)


def request_id(idempotency_key: str, position: int) -> str:
    """Return the id of a posted review, the same each time that the request is repeated."""
    return _digest(f"{idempotency_key}\0{position}", 16)


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=size).hexdigest()
