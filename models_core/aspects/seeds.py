"""Seed words: how a site says which aspects it wants."""

import re
from typing import NamedTuple
from unicodedata import normalize

OTHER = "other"
"""The id and name of the aspect that holds whatever no shown aspect does."""

MOST_ASPECTS = 40


class Seed(NamedTuple):
    """An aspect that must be learned, and words that belong to it."""

    id: str
    name: str
    words: tuple[str, ...]


_ASPECT = re.compile(
    r"""[\s,;"|*•-]*+(?:\d+[.)]\s+)?  # a list's bullet or number
    (?: <([^<>]+)> | ([^,;:"\t<>]+):(?!\S) | (?<=")([^"]+)"[,;\t] | ([^\s,;:"|]+) )
    (.*)""",
    re.VERBOSE,
)
_WORD = re.compile(r"""[^\s,;:"|]+""")
_NO_ASPECT = re.compile(
    r"(?i)\s*(?:#|```)|\W*+(?:(?:aspects?|name)\W++(?:seed\W*+|key)?(?:words|seeds)\W*+)?$"
)
"""A comment, a Markdown fence, a line with no word, or a header."""


def parse_seeds(text: str) -> list[Seed]:
    """Read one aspect per line: its name, bare, as <name> or before a colon, then its words."""
    seeds: dict[str, Seed] = {}
    text = normalize("NFKC", text).replace("\0", "").removeprefix("\ufeff")
    for number, line in enumerate(text.splitlines(), 1):
        if _NO_ASPECT.match(line) or not (found := _ASPECT.match(line)):
            continue
        name = next(filter(None, found.groups())).strip().strip("*")
        given = (word.strip(".*") for word in _WORD.findall(found[5].casefold()))
        words = tuple(dict.fromkeys(filter(None, given)))
        seed = Seed(aspect_id(name), name, words or (name.casefold(),))
        if seed.id == OTHER:
            raise ValueError(f"line {number}: the name '{OTHER}' is kept for what no aspect covers")
        if seed.id in seeds:
            raise ValueError(f"line {number}: the aspect '{name}' is named twice")
        seeds[seed.id] = seed
    if not 1 <= len(seeds) <= MOST_ASPECTS:
        raise ValueError(
            f"it names {len(seeds)} aspects; give 1 to {MOST_ASPECTS}, one on each line"
        )
    return list(seeds.values())


def aspect_id(name: str) -> str:
    """Return the id that an aspect gets from its first name."""
    return "-".join(name.casefold().split())


STARTER_SEEDS = {
    "films": parse_seeds("""
        acting   acting performance actor actress cast role
        story    story plot script screenplay narrative writing ending dialogue
        visuals  visuals visual visually cinematography effects animation imagery photography
        direction  direction director directing directed filmmaker filmmaking
        humour   humour humor comedy funny laugh joke gag hilarious
        music    music soundtrack score song musical
        pacing   pace pacing paced slow overlong runtime minutes drags
    """),
    "hotels": parse_seeds("""
        rooms    room suite bed bathroom shower furniture decor
        location location located neighbourhood neighborhood walk distance central downtown
        cleanliness  clean cleanliness dirty spotless filthy stain dust
        service  service staff reception concierge manager helpful friendly rude
        food     food breakfast restaurant buffet dinner meal
        value    value price cost money expensive overpriced bargain
    """),
    "restaurants": parse_seeds("""
        food     food dish meal flavour flavor delicious tasty bland portion dessert
        drinks   drink wine beer cocktail coffee
        service  service staff waiter waitress server attentive rude
        ambience ambience ambiance atmosphere decor noisy cosy cozy
        wait     wait waited queue reservation slow
        value    value price bill cost money expensive overpriced
    """),
    "products": parse_seeds("""
        quality  quality build sturdy flimsy material construction solid
        durability  durable durability broke broken lasted lasts wear
        performance performance works worked powerful reliable accurate
        <ease of use>  easy simple setup install instructions difficult intuitive
        design   design size colour color weight fit
        delivery delivery shipping arrived packaging shipped
        value    value price cost money expensive overpriced bargain
    """),
}
