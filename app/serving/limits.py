"""How much one request may ask. Each limit is far above real use; `GET /v1/model` lists most."""

MAX_HEAD_BYTES = 64 * 1024
MAX_BODY_BYTES = 2 * 1024**2
MAX_WRITE_BYTES = 16 * 1024**2  # for the routes that need the `write` scope
MAX_BATCH = 1_000  # reviews or items written, or a visitor's reviews
MAX_PAIRS = 10_000  # also of `candidates` and of `exclude`
MAX_PAGE = 1_000
MAX_EXPLAINED_PAGE = 100
MAX_QUERY_LENGTH = 1_000
MAX_CURSOR_LENGTH = 7_000  # proxies commonly refuse a request line over 8 KiB

# Work up to these sizes takes a few milliseconds at most, and is done on the event loop.
LIGHT_TEXT_LENGTH = 10_000
LIGHT_REVIEWS = 30
LIGHT_PAIRS = 1_000
LIGHT_PAGE = 100
