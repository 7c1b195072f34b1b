"""An item, a user and reviews with markup and script in every field."""

from html import escape

from app.ingest.records import Item, Review


def markup(field):
    """Text that would add an element, and run script, if a page parsed it."""
    return f"\"'><img src=x onerror=alert(1) class=injected><script>alert(2)</script>{field}"


ITEM_ID, USER_ID = markup("a/b?c#d&e=%2F 東京"), markup("user/1")
ITEM = Item(ITEM_ID, markup("title"), [markup("category")])
TAG = "<img class=injected>"
# Quotes lose their tags, but their entities are decoded: this is how markup reaches one.
PRAISE = f"The acting {escape(TAG)} was superb and the cast is outstanding."
CONTRADICTION = Review(
    ITEM_ID,
    5,
    USER_ID,
    f"{markup('text')} The plot is stupid, muddled and predictable. The acting is bland and"
    " unconvincing. The music is forgettable. The jokes are stale. The pace is too slow.",
    markup("headline"),
    review_id=markup("review"),
)
REVIEWS = [*(Review(ITEM_ID, 5, text=PRAISE) for _ in range(5)), CONTRADICTION]
