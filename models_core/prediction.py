"""Predicted ratings, and how well items suit a user."""

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import kernel
from models_core.jmars.fitting import Row
from models_core.jmars.parameters import BIAS, Parameters, Side, rate
from models_core.model import Model, User
from models_core.ranking.shelf import Merits, Taste
from models_core.reviews import UNKNOWN
from models_core.training_settings import TrainingSettings


def predict(
    model: Model, users: Int32Array, items: Int32Array, stranger: User | None = None
) -> Float32Array:
    """Rate each pair on the site's scale. An UNKNOWN user is the stranger, or else average."""
    predictor = model.predictor
    rows = predictor.user_rows(users), predictor.item_rows(items)
    ratings = rate(predictor.rater.parameters, *rows).overall
    if stranger is not None:
        ratings[users == UNKNOWN] = predictor.rate(stranger.row, items[users == UNKNOWN]).overall
    unknown = np.array([not model.knows_item(item) for item in items.tolist()], np.bool_)
    for number in np.unique(users[unknown]).tolist():
        if user := stranger if number == UNKNOWN else model.user(number):
            ratings[unknown & (users == number)] += lift_of_unknown_item(model, user)
    return model.stars(ratings)


def lift_of_unknown_item(model: Model, user: User) -> float:
    """All that is known of an unknown item is who picked it, so it is like their other picks."""
    return model.predictor.picks(user.history.items) * model.settings.uses("traits")


def merits_of(parameters: Parameters, settings: TrainingSettings) -> Merits:
    """Describe the items after row 0 for ranking, which needs Eq. 5 as a dot product.

    It becomes one when each item's aspects are weighted as the average user weights them.
    """
    aspects, rows = len(parameters.emphasis), np.arange(len(parameters.offsets), dtype=np.int32)
    average = parameters._replace(users=Side(*(table[:1] for table in parameters.users)))
    weights, by_aspect, overall = rate(average, np.zeros_like(rows), rows)
    factors = parameters.items.factors * (weights[:, :aspects] @ parameters.emphasis)
    if settings.uses("offsets"):  # as explanations have it
        by_aspect = overall[:, None] + parameters.offsets
    tables = overall, factors[:, BIAS + 1 :], by_aspect[:, :aspects]
    return Merits(*(table[1:] - table[0] for table in tables))


@kernel
def taste_of(parameters: Parameters, user: Row, asked: bool) -> Taste:
    """Describe a user for ranking."""
    average = parameters.users
    factors = np.empty(len(user.factors) - BIAS - 1, np.float32)
    for at in range(len(factors)):
        factors[at] = user.factors[BIAS + 1 + at] - average.factors[0, BIAS + 1 + at]
    own, usual = interests(parameters, user.aspects), interests(parameters, average.aspects[0])
    return Taste(factors, own, usual, asked)


@kernel
def interests(parameters: Parameters, user_aspects: Float32Array) -> Float32Array:
    """Return the weights that a user gives the aspects of an average item (Eq. 4)."""
    weights, mass = np.empty(len(parameters.emphasis), np.float32), np.float32(0)
    for at in range(len(weights)):
        weights[at] = np.exp(user_aspects[at] + parameters.items.aspects[0, at])
        mass += weights[at]
    for at in range(len(weights)):
        weights[at] /= mass
    return weights
