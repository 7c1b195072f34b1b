"""Invented films, each with a genre, words of its own, and strengths and weaknesses."""

from dataclasses import dataclass
from random import Random

from app.sample.opinions import ASPECTS

ROLES = {
    "Fantasy": ["mapmaker", "shepherd", "bell ringer"],
    "Science fiction": ["pilot", "robot mechanic", "radio operator"],
    "Mystery": ["detective", "night porter", "locksmith"],
    "Adventure": ["smuggler", "diver", "balloonist"],
    "Horror": ["gravedigger", "lighthouse keeper", "caretaker"],
    "Family": ["schoolgirl", "baker", "postman"],
}
GENRES = list(ROLES)
_SYLLABLES = [  # the first and second halves of places, creatures and relics
    (
        "Vael Orrow Quill Zeph Brack Thessa Ildra Korva Ombre Yarrow Nettle Ushka",
        "mere spire fen hollow reach wick gard moor deep haven crag march",
    ),
    (
        "glim snor thrum wisp mur skel bramble fizz gloam quag drift rime",
        "wyrm moth hound crab owl toad stag eel beetle fox heron newt",
    ),
    (
        "moon salt ember frost tide dusk star thorn echo storm amber ash",
        "key lantern compass crown flute mirror ledger bell clock chart mask engine",
    ),
]
_NAMES = [
    [head + tail for head in heads.split() for tail in tails.split()] for heads, tails in _SYLLABLES
]
LONGEST_CATALOGUE = min(map(len, _NAMES))
_TITLES = [
    "The {Creature} of {place}",
    "Return to {place}",
    "The Last {Relic}",
    "Night of the {Creature}",
    "A Winter in {place}",
    "The {Relic} Affair",
    "Beyond {place}",
    "The {Role} and the {Creature}",
    "{place}",
]


@dataclass(frozen=True)
class Film:
    """A film and the truth planted in its reviews."""

    item_id: str
    title: str
    genre: str
    words: dict[str, str]  # its place, creature, relic and leading role
    merits: dict[str, float]  # by aspect, in stars above or below the average film
    fame: float  # its relative chance of being reviewed


def invent_films(count: int, random: Random) -> list[Film]:
    """Return films that share no place, creature or relic."""
    films = []
    names = zip(*(random.sample(names, count) for names in _NAMES), strict=True)
    for number, (place, creature, relic) in enumerate(names):
        genre = GENRES[number % len(GENRES)]
        role = random.choice(ROLES[genre])
        title = random.choice(_TITLES).format(
            place=place, Creature=creature.title(), Relic=relic.title(), Role=role.title()
        )
        quality = random.gauss(0, 0.55)
        films.append(
            Film(
                item_id=f"film-{number + 1:03}",
                title=title,
                genre=genre,
                words={"place": place, "creature": creature, "relic": relic, "role": role},
                merits={aspect: random.gauss(quality, 0.9) for aspect in ASPECTS},
                fame=random.lognormvariate(0.4 * quality, 0.45),
            )
        )
    return films
