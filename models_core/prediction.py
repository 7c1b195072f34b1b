"""Predicted ratings, and how well items suit a user."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.jmars.fitting import Row
from models_core.jmars.parameters import rate
from models_core.model import Model, User
from models_core.predictor import Predictor
from models_core.reviews import UNKNOWN


class Appeal(NamedTuple):
    """What the rating model says for each of some items."""

    rating: Float32Array  # standardised
    aspect_match: Float32Array  # how it stands on what the user minds more than others do
    best_aspect: Int32Array  # the learned aspect that adds most to the match


def predict(
    model: Model, users: Int32Array, items: Int32Array, stranger: User | None = None
) -> Float32Array:
    """Rate each pair on the site's scale. An UNKNOWN user is the stranger, or else average."""
    predictor = model.predictor
    rows = predictor.user_rows(users), predictor.item_rows(items)
    ratings = rate(predictor.rater.parameters, *rows).overall
    if stranger is not None:
        ratings[users == UNKNOWN] = predictor.rate(stranger.row, items[users == UNKNOWN]).overall
    return model.standard.stars(ratings).clip(*model.scale)


def appeal(model: Model, user: User, items: Int32Array) -> Appeal:
    """Say how well each item suits a user. Here `best_aspect` indexes the shown aspects."""
    found = appeal_to(model.predictor, user.row, items)
    return found._replace(best_aspect=model.shown_as[found.best_aspect])


def appeal_to(predictor: Predictor, user: Row, items: Int32Array) -> Appeal:
    """Say how well each item suits someone with these parameters."""
    parameters = predictor.rater.parameters
    extra = interests(predictor, user.aspects) - interests(predictor, parameters.users.aspects[0])
    leads = parameters.offsets[predictor.item_rows(items)] - parameters.offsets[0]
    leads = leads[:, : len(extra)]
    best = np.argmax(leads * np.maximum(extra, 0), axis=1).astype(np.int32)
    return Appeal(predictor.rate(user, items).overall, leads @ extra, best)


def interests(predictor: Predictor, user_aspects: Float32Array) -> Float32Array:
    """Return the weights that a user gives the aspects of an average item (Eq. 4)."""
    parameters = predictor.rater.parameters
    weights = np.exp(user_aspects + parameters.items.aspects[0])[: len(parameters.emphasis)]
    return np.asarray(weights / weights.sum(), np.float32)
