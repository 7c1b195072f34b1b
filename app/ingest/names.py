"""The names that shops, sites and research corpora give to their columns.

Each field has a list of patterns, the likeliest first. They match a name in lower case with
everything but letters and digits removed, so `reviewerID` and `Reviewer id` are the same.
"""

import re
from functools import lru_cache

_THING = (
    "(?:item|product|movie|film|book|hotel|app|business|restaurant|airline|beer|wine|game|listing"
    "|place|property|recipe|course|album|show)"
)
_ITEM = f"(?:{_THING}(?:info)?){{1,3}}"  # nested forms repeat it: item.HotelInfo.HotelID
_PERSON = "(?:user|reviewer|author|customer|member|critic|guest|buyer|profile){1,2}"
_CODE = "(?:id|code|number|no|key)"


def _patterns(*likeliest_first: str) -> list[re.Pattern[str]]:
    return [re.compile(f"(?:reviews?|fields|node)?(?:{names})") for names in likeliest_first]


_ITEM_CODES = (
    "itemid",
    "(?:item)?parentasin",  # Amazon's 2023 catalogue is keyed by this, not by asin
    f"{_ITEM}id|commentpostid",  # WooCommerce's reviews are comments on a post
    f"{_ITEM}{_CODE}",
    f"(?:{_ITEM})?asins?",
    f"(?:{_ITEM})?handle",
    f"(?:{_ITEM})?(?:sku|slug)",
    "isbn|gtin|ean|upc|t?const|imdbid|packagename",
)
_ITEM_NAMES = f"{_ITEM}(?:name|title)"

REVIEW_FIELDS = {
    "item_id": _patterns(*_ITEM_CODES, _THING, _ITEM_NAMES),
    "rating": _patterns(
        "ratings?|stars?|score|starrating|(?:rating)?ratingvalue|ratingscore|overall(?:rating|score)?"
        "|(?:ratings|scores)overall",
        ".*(?:rating|stars|score).*|grade",
    ),
    "user_id": _patterns(
        "userid",
        f"{_PERSON}{_CODE}",
        f"(?:comment)?{_PERSON}|username",
        f"{_PERSON}(?:name|nickname|displayname)|nickname|displayname",
        "name",
        f"(?:{_PERSON})?email",
    ),
    "text": _patterns(
        "(?:my|user|customer)?review|text|body|(?:comment)?content|(?:user|customer)?(?:comments?|feedback)",
        "reviews|message|description|opinion|remarks?",
    ),
    "title": _patterns("title|headline|heading|subject", "summary"),
    "created_at": _patterns(
        "createdat",
        "unix(?:review)?time|timestamp",
        "(?:comment)?date|datetime|date(?:created|published|posted|rated)|at"
        "|(?!published$)(?:created?|creation|published|posted|submit|submitted|submission|reviewed)"
        "(?:at|on|date|time|dateandtime)?(?:utc)?",  # a bare "published" is yes or no
        "time|date(?:of)?review",
        "dateadded",
    ),
    # Not a bare "id": it is often a row number, and the next file's rows would be taken as edits.
    "review_id": _patterns("reviewid"),
    "aspect_ratings": _patterns("aspectratings"),
    "item_title": _patterns(_ITEM_NAMES),
}
ITEM_FIELDS = {
    "item_id": _patterns(*_ITEM_CODES[:4], "id", *_ITEM_CODES[4:], _THING, _ITEM_NAMES),
    "title": _patterns("title", f"name|{_ITEM_NAMES}"),
    "categories": _patterns(
        "categories", f"(?:{_ITEM})?categor(?:y|ies)|genres?", "maincat(?:egory)?|producttype|tags"
    ),
    "hidden": _patterns("(?:is)?hidden"),
    "attributes": _patterns("attributes"),
}

_GROUP = re.compile(f"(?:item)?(?:review|(?:review)?ratings?|fields|node|{_PERSON}|{_ITEM})")
_MARK = re.compile(r"(?:review )?(?:ratings? (.+)|(.+) rating)")
_SUMMARY_WORDS = {"average", "avg", "mean", "count", "number", "num", "total"}
_NO_ASPECT_WORDS = _SUMMARY_WORDS | {"my", "your", "user", "item", "id", "date", "best", "worst"}
_NO_ASPECT_WORDS |= {"overall", "star", "content", "age", "max", "min", "scale", "imdb"}


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """Return a name as lower-case words, whatever its case and punctuation."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100])
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def squashed(name: str) -> str:
    """Return a name as the patterns see it."""
    return words(name).replace(" ", "")


def is_usual_name(cell: str) -> bool:
    """Tell whether a cell looks like the name of a column that we know."""
    name, fields = squashed(cell), [*REVIEW_FIELDS.values(), *ITEM_FIELDS.values()]
    return len(name) < 30 and any(names.fullmatch(name) for field in fields for names in field)


@lru_cache(maxsize=4096)
def names_field(name: str, field: str) -> bool:
    """Tell whether a name is a usual one for this field of a review."""
    return any(names.fullmatch(squashed(name)) for names in REVIEW_FIELDS[field])


@lru_cache(maxsize=4096)
def is_group_name(name: str) -> bool:
    """Tell whether a nested object may hold fields of a review, as `author` or `Ratings` does."""
    return bool(_GROUP.fullmatch(squashed(name)))


def is_summary_name(name: str) -> bool:
    """Tell whether a column is about all of an item's reviews, as `Average Rating` is."""
    return not _SUMMARY_WORDS.isdisjoint(words(name).split())


def marked_aspect(name: str) -> str | None:
    """Return "seat legroom" for `seat_legroom_rating`, and "service" for `Ratings.Service`."""
    mark = _MARK.fullmatch(words(name))
    aspect = mark and (mark[1] or mark[2])
    return aspect if aspect and _NO_ASPECT_WORDS.isdisjoint(aspect.split()) else None
