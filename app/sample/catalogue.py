"""Viewers of differing tastes review the invented films."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random
from typing import TypeVar

from app.ingest.records import Item, Review
from app.sample.films import GENRES, LONGEST_CATALOGUE, Film, invent_films
from app.sample.opinions import ASPECTS
from app.sample.prose import write_review

AVERAGE_STARS = 3.3
REVIEWS_PER_FILM = 40
REVIEWS_PER_VIEWER = 12
FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)
LABEL = "Generated sample: the films, viewers and reviews are all invented."

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Viewer:
    """A reviewer and the truth planted in their reviews."""

    user_id: str
    genre: str  # they watch it more, and like it better
    interests: dict[str, float]  # by aspect; they sum to 1
    generosity: float  # in stars


@dataclass(frozen=True)
class Sample:
    """Reviews and items to store, and the films and viewers that they were drawn from."""

    reviews: list[Review]
    items: list[Item]
    films: list[Film]
    viewers: list[Viewer]


def generate(reviews: int = 4000, seed: int = 0) -> Sample:
    """Return that many reviews of 1 to 5 stars, oldest first. The same seed gives the same."""
    random = Random(seed)
    most_seen = 2 * REVIEWS_PER_VIEWER - 3
    films = invent_films(min(max(reviews // REVIEWS_PER_FILM, 12), LONGEST_CATALOGUE), random)
    viewers: list[Viewer] = []
    viewings: list[tuple[Viewer, Film]] = []
    while len(viewings) < reviews:
        viewer = _invent_viewer(len(viewers) + 1, random)
        viewers.append(viewer)
        appeal = {number: _appeal(viewer, film) for number, film in enumerate(films)}
        count = min(random.randint(3, most_seen), len(films) // 2, reviews - len(viewings))
        viewings += [(viewer, films[number]) for number in _draw(appeal, count, random)]
    random.shuffle(viewings)
    return Sample(
        reviews=[
            _review(viewer, film, FIRST_DAY + timedelta(hours=3 * position), random)
            for position, (viewer, film) in enumerate(viewings)
        ],
        items=[
            Item(film.item_id, film.title, [film.genre], attributes={"generated": True})
            for film in films
        ],
        films=films,
        viewers=viewers,
    )


def _invent_viewer(number: int, random: Random) -> Viewer:
    shares = {aspect: random.gammavariate(0.7, 1) + 0.05 for aspect in ASPECTS}
    return Viewer(
        user_id=f"viewer-{number:03}",
        genre=random.choice(GENRES),
        interests={aspect: share / sum(shares.values()) for aspect, share in shares.items()},
        generosity=random.gauss(0, 0.35),
    )


def _appeal(viewer: Viewer, film: Film) -> float:
    fit = sum(viewer.interests[aspect] * film.merits[aspect] for aspect in ASPECTS)
    return film.fame * (8 if film.genre == viewer.genre else 1) * 1.3**fit


def _review(viewer: Viewer, film: Film, written: datetime, random: Random) -> Review:
    mood = AVERAGE_STARS + viewer.generosity + (0.2 if film.genre == viewer.genre else -0.2)
    feelings = {aspect: random.gauss(mood + film.merits[aspect], 0.5) for aspect in ASPECTS}
    overall = sum(viewer.interests[aspect] * feelings[aspect] for aspect in ASPECTS)
    stars = min(max(round(random.gauss(overall, 0.2)), 1), 5)
    mentioned = _draw(viewer.interests, random.randint(2, 4), random)
    text = write_review(film, {aspect: feelings[aspect] for aspect in mentioned}, stars, random)
    return Review(film.item_id, float(stars), viewer.user_id, text, created_at=written)


def _draw(weights: Mapping[Choice, float], count: int, random: Random) -> list[Choice]:
    """Sample without replacement: the first to arrive in a race of exponential clocks."""
    return sorted(weights, key=lambda choice: random.expovariate(weights[choice]))[:count]
