from dataclasses import replace

import numpy as np
import pytest

from models_core.fold_in import visitor
from models_core.ranking.blend import Blend
from models_core.ranking.signals import Signal
from models_core.recommendation import Reason, recommend
from tests.ranking.planted import GUESTS, everything, region, reviews_of, visit


def blending_only(model, *signals):
    weights = np.isin(np.arange(len(Signal)), signals).astype(np.float32)
    return replace(model, ranker=replace(model.ranker, blend=Blend(weights, weights)))


@pytest.mark.parametrize(
    ("signal", "kinds"),
    [
        (Signal.NEIGHBOURS, {"reviewed_together"}),
        (Signal.BROAD_AUDIENCE, {"reviewed_together", "similar_audience"}),
        (Signal.SIMILAR_TEXT, {"similar_reviews"}),
        (Signal.SIMILAR_LISTING, {"similar_listing"}),
        (Signal.OWN_WORDS, {"your_words"}),
        (Signal.QUERY_TERMS, {"query"}),
        (Signal.ASKED_ASPECTS, {"aspect"}),
        (Signal.PREDICTED_RATING, {"predicted_rating"}),
        (Signal.POPULARITY, {"popular"}),
    ],
)
def test_the_only_signal_that_counts_is_the_only_reason(model, signal, kinds):
    user = visitor(model, reviews_of([visit(3, 5, "surf")]), aspect_weights={0: 1}, query="pier")
    for each in recommend(blending_only(model, signal), user, everything(but=[3]), 3):
        [reason] = each.reasons
        assert reason.kind in kinds


def test_a_reason_names_the_liked_item_that_it_comes_from(model):
    given = [visit(3, 5), visit(33, 5), visit(4, 1), visit(5, 5), visit(5, 1)]
    user = visitor(model, reviews_of([*given, visit(6, 5), visit(8, 5)]))
    named = [
        (each.item, reason.item)
        for each in recommend(model, user, everything(120, but=user.history.items), 40)
        for reason in each.reasons
        if reason.item is not None and reason.kind != "similar_listing"
    ]
    assert {source for _, source in named} == {3, 6, 8, 33}
    assert all(region(item) == region(source) for item, source in named)


def test_a_listing_reason_names_the_shared_word(model):
    user = visitor(model, reviews_of([visit(33, 5)]))
    only = blending_only(model, Signal.SIMILAR_LISTING)
    [found] = recommend(only, user, everything(but=[33]), 1)
    assert found.reasons == (Reason("similar_listing", item=33, label="alpine"),)


def test_reviewed_together_means_that_someone_reviewed_both(model):
    histories = [set(model.user(guest).history.items.tolist()) for guest in range(GUESTS)]
    pairs = [
        {each.item, reason.item}
        for guest in range(20)
        for each in recommend(model, model.user(guest), everything(), 121)
        for reason in each.reasons
        if reason.kind == "reviewed_together"
    ]
    assert pairs
    assert all(len(pair) == 2 and any(pair <= seen for seen in histories) for pair in pairs)


def test_nothing_personal_is_said_to_the_average_user(model):
    found = recommend(model, model.average_user, everything(), 10)
    kinds = {reason.kind for each in found for reason in each.reasons}
    assert "popular" in kinds
    assert kinds <= {"popular", "predicted_rating"}


def test_a_hidden_aspect_is_not_named(model):
    user = visitor(model, reviews_of([]), aspect_weights={0: 1})
    found = recommend(model.relabelled({}, {"location"}), user, everything(), 10)
    assert all(reason.aspect is None for each in found for reason in each.reasons)
