"""A site of invented hotels, where who goes where and what is good about each is known."""

import numpy as np

from models_core.aspects.seeds import parse_seeds
from models_core.reviews import UNKNOWN, Listing, Reviews, Scale
from models_core.training import TrainingSettings, train

SCALE = Scale(1, 5)
SETTINGS = TrainingSettings(seeds=tuple(parse_seeds("location location\nservice staff")), rounds=5)
REGIONS = {
    "Coast": "beach surf dune harbour lighthouse seagull tide pier",
    "Alpine": "glacier ski summit chalet snow gondola piste avalanche",
    "City": "museum subway opera gallery skyline tram cathedral market",
    "Desert": "oasis camel canyon cactus mirage caravan mesa scorpion",
}
PER_REGION = 30
HOTELS = PER_REGION * len(REGIONS)
UNREVIEWED = HOTELS  # in the catalogue, on the coast
GUESTS = 400
CATALOGUE = [
    *(Listing(f"Hôtel No{n}", (list(REGIONS)[n // PER_REGION],)) for n in range(HOTELS)),
    Listing("The Newest Inn", ("Coast",)),
]
WITH_TREEHOUSE = (7, 67)


def region(hotel):
    return hotel // PER_REGION


def well_located(hotel):
    """The others have the good staff instead."""
    return hotel % 2 == 0


def reviews_of(rows):
    """Make reviews from rows of a user, an item, a rating and a text."""
    users, items, ratings, texts = zip(*rows, strict=True) if rows else ([], [], [], [])
    return Reviews(
        np.arange(len(rows)),
        np.zeros(len(rows), np.int32),
        np.array(users, np.int32),
        np.array(items, np.int32),
        np.array(ratings, np.float32),
        list(texts),
    )


def visit(item, rating, text=""):
    return UNKNOWN, item, rating, text


def train_site():
    """Guest n stays in region n % 4."""
    rng, rows = np.random.default_rng(0), []
    for guest in range(GUESTS):
        words = list(REGIONS.values())[guest % 4].split()
        for hotel in guest % 4 * PER_REGION + rng.choice(PER_REGION, 6, replace=False):
            rating = rng.choice([2, 3, 4, 5], p=[0.1, 0.2, 0.4, 0.3])
            verdicts = ("great", "awful") if well_located(hotel) else ("awful", "great")
            sights = [*rng.choice(words, 3), *["treehouse"] * (hotel in WITH_TREEHOUSE)]
            text = "The location was {}. The staff were {}. ".format(*verdicts)
            text += f"We saw the {' '.join(sights)}. A {'lovely' if rating > 3 else 'poor'} stay."
            rows.append((guest, hotel, rating, text))
    return train(reviews_of(rows), CATALOGUE, SCALE, SETTINGS)


def everything(count=HOTELS + 1, but=()):
    allowed = np.ones(count, np.bool_)
    allowed[list(but)] = False
    return allowed


def items_of(found):
    return [each.item for each in found]
