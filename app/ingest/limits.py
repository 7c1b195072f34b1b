"""How large the parts of a review, an item or a file may be. Each is far above real use."""

MAX_ID_LENGTH = 512  # at four bytes a character, this still fits an entry of a Postgres index
MAX_TITLE_LENGTH = 2_000
MAX_TEXT_LENGTH = 100_000  # also of an item's attributes, as JSON
MAX_CATEGORIES = 100
MAX_MARKS = 50
MAX_MARK = 1_000_000
MAX_NESTING = 32
MAX_COLUMNS = 1_000
MAX_CELLS = 200_000_000  # an empty cell takes no room in JSON or a workbook, but does in memory
