from copy import deepcopy

import pytest

from tests.ranking.planted import train_site


@pytest.fixture(scope="package")
def model():
    return train_site()


@pytest.fixture
def changing(model):
    """A model that a test may fold things into."""
    return deepcopy(model)
