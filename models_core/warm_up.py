"""Runs every path that serving takes once, so that no request waits for a kernel to compile."""

import numpy as np

from models_core.analysis import analyse, profile
from models_core.explanation import explain
from models_core.fold_in import fold_in_item, visitor
from models_core.model import Model
from models_core.prediction import predict
from models_core.recommendation import recommend, search_items, similar_items
from models_core.reviews import Listing, Reviews


def warm_up(model: Model) -> None:
    """Compile the kernels, or load them from the cache."""
    review = _any_review(model)
    first, [text] = review.items, review.texts
    user = visitor(model, review, query=text)
    allowed = np.ones(len(model.digests.mentions) - 1, np.bool_)
    predict(model, first, first, user)
    explain(model, user, 0)
    analyse(model, text, model.scale.high)
    profile(model, user, review)
    for someone in (user, model.average_user):
        recommend(model, someone, allowed, 1)
    similar_items(model, 0, allowed, 1)
    search_items(model, text, allowed, 1)


def warm_up_folding(model: Model) -> None:
    """The same, for the worker that folds users and items in."""
    visitor(model, review := _any_review(model))
    fold_in_item(model, 0, review, Listing())


def _any_review(model: Model) -> Reviews:
    text = " ".join(model.vocabulary.words[:5])
    first = np.zeros(1, np.int32)
    ratings = np.full(1, model.scale.high, np.float32)
    return Reviews(first.astype(np.int64), first, first, first, ratings, [text])
