"""A reviewer's feelings about a film, put into sentences."""

from bisect import bisect
from random import Random

from app.sample.films import Film
from app.sample.opinions import ASIDES, ASPECTS, PREMISES, REMARKS, VERDICTS

GRADE_EDGES = (2.0, 3.0, 4.2)  # in stars, between scathing, critical, warm and glowing words
LIKED = GRADE_EDGES[1]


def write_review(film: Film, feelings: dict[str, float], stars: int, random: Random) -> str:
    """Return a review with one remark on each aspect in `feelings`, which are in stars."""
    sentences = []
    if random.random() < 0.25:
        sentences.append(random.choice(ASIDES))
    if random.random() < 0.6:
        sentences.append(random.choice(PREMISES).format(**film.words))

    unsaid = list(feelings.items())
    while unsaid:
        aspect, feeling = unsaid.pop()
        sentence = _remark(film, aspect, feeling, random)
        if unsaid and random.random() < 0.35:
            next_aspect, next_feeling = unsaid.pop()
            agrees = (feeling >= LIKED) == (next_feeling >= LIKED)
            link = "and" if agrees else random.choice(["but", "but", "although"])
            sentence += f", {link} {_remark(film, next_aspect, next_feeling, random)}"
        sentences.append(f"{sentence[0].upper()}{sentence[1:]}.")

    if random.random() < 0.7:
        sentences.append(random.choice(VERDICTS[stars - 1]))
    return " ".join(sentences)


def _remark(film: Film, aspect: str, feeling: float, random: Random) -> str:
    wording, grade = ASPECTS[aspect], bisect(GRADE_EDGES, feeling)
    return random.choice(REMARKS).format(
        subject=random.choice(wording.subjects).format(**film.words),
        adjective=random.choice(wording.adjectives[grade]),
        predicate=random.choice(wording.predicates[grade]),
    )
