"""One model of the generated sample, whose films have known merits."""

from dataclasses import dataclass

import numpy as np
import pytest

from app.sample.catalogue import Sample, generate
from models_core.aspects.seeds import STARTER_SEEDS
from models_core.bundle import read_bundle, write_bundle
from models_core.reviews import Listing, Reviews, Scale
from models_core.training import TrainingSettings, train


@dataclass(frozen=True)
class Site:
    sample: Sample
    reviews: Reviews
    catalogue: list[Listing]
    scale: Scale
    settings: TrainingSettings

    def train(self, reviews=None, settings=None, **options):
        reviews = self.reviews if reviews is None else reviews
        return train(reviews, self.catalogue, self.scale, settings or self.settings, **options)

    def where(self, chosen):
        return self.reviews.take(np.flatnonzero(chosen))


@pytest.fixture(scope="session")
def site():
    sample = generate(4_000)
    items = {item.item_id: number for number, item in enumerate(sample.items)}
    users = {viewer.user_id: number for number, viewer in enumerate(sample.viewers)}
    reviews = Reviews(
        np.arange(len(sample.reviews)),
        np.zeros(len(sample.reviews), np.int32),
        np.array([users[review.user_id] for review in sample.reviews], np.int32),
        np.array([items[review.item_id] for review in sample.reviews], np.int32),
        np.array([review.rating for review in sample.reviews], np.float32),
        [review.text for review in sample.reviews],
    )
    catalogue = [Listing(item.title, tuple(item.categories)) for item in sample.items]
    settings = TrainingSettings(seeds=tuple(STARTER_SEEDS["films"]))
    return Site(sample, reviews, catalogue, Scale(1, 5), settings)


@pytest.fixture(scope="session")
def bundle(site, tmp_path_factory):
    write_bundle(site.train(), folder := tmp_path_factory.mktemp("bundle"))
    return folder


@pytest.fixture
def model(bundle):
    """A fresh copy, with nothing folded in."""
    return read_bundle(bundle)
