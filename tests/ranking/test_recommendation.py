import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_core.bundle import pack, read_bundle, write_bundle
from models_core.fold_in import visitor
from models_core.prediction import predict, taste_of
from models_core.ranking.probing import aim
from models_core.ranking.signals import Signal, signals_of
from models_core.recommendation import recommend, similar_items
from tests.ranking.planted import (
    HOTELS,
    PER_REGION,
    everything,
    items_of,
    region,
    reviews_of,
    train_site,
    visit,
)


def unseen_by(user):
    return everything(but=user.history.items)


def probe_for(model, user):
    taste = taste_of(model.predictor.rater.parameters, user.row, user.asked)
    return aim(model.ranker.stock, model.ranker.seeker(user.history), taste)


def scores_for(model, user):
    found = recommend(model, user, everything(), HOTELS + 1)
    return np.array([each.score for each in sorted(found)])


def test_guests_are_sent_to_their_own_region(model):
    for guest in range(40):
        user = model.user(guest)
        hotels = items_of(recommend(model, user, unseen_by(user), 10))
        assert {region(hotel) % 4 for hotel in hotels} == {guest % 4}


def test_the_figures_show_a_clear_lead_over_popularity(model):
    figures = model.figures
    assert figures["ndcg"] - figures["popular_ndcg"] > 3 * figures["ndcg_gap_error"] > 0


def test_the_predicted_rating_is_the_rating_models(model):
    found = recommend(model, model.user(3), everything(), 10)
    expected = predict(model, np.full(10, 3, np.int32), np.array(items_of(found), np.int32))
    np.testing.assert_allclose([each.predicted_rating for each in found], expected, rtol=1e-6)


def test_the_rating_signal_follows_the_predicted_rating(model):
    user, hotels = model.user(3), np.arange(HOTELS, dtype=np.int32)
    signals = signals_of(probe_for(model, user), hotels)
    signal = signals[:, Signal.PREDICTED_RATING] + signals[:, Signal.ASPECT_MATCH]
    misses = signal - model.predictor.rate(user.row, hotels).overall
    assert np.ptp(misses) < 0.05


@settings(max_examples=30)
@given(st.lists(st.booleans(), max_size=HOTELS + 20), st.integers(1, 50))
def test_pages_make_up_the_whole_allowed_list_in_order(model, marks, limit):
    user, allowed = model.user(5), np.array(marks, np.bool_)
    whole = recommend(model, user, allowed, len(allowed))
    assert sorted(items_of(whole)) == np.flatnonzero(allowed).tolist()
    assert whole == sorted(whole, key=lambda each: -each.score)
    paged = []
    while page := recommend(model, user, allowed, limit):
        paged += page
        allowed[items_of(page)] = False
    assert paged == whole


def test_a_score_is_the_weighted_sum_of_its_signals(model):
    given = reviews_of([visit(3, 5, "surf and a treehouse"), visit(40, 1), visit(-1, 4, "opera")])
    user = visitor(model, given, query="a great location near the pier")
    signals = signals_of(probe_for(model, user), np.arange(HOTELS + 1, dtype=np.int32))
    weights = model.ranker.blend.weights(user.history.brevity)
    np.testing.assert_allclose(scores_for(model, user), signals @ weights, atol=1e-4)


@pytest.mark.parametrize("others", [0, 3, 25])
def test_the_lower_a_rating_the_lower_similar_items_stand(model, others):
    elsewhere = [visit(2 * PER_REGION + n, 4) for n in range(others)]

    def standing(*rated):
        scores = scores_for(model, visitor(model, reviews_of([*elsewhere, *rated])))
        return scores[1:PER_REGION].mean() - scores[3 * PER_REGION : HOTELS].mean()

    assert standing(visit(0, 1)) < standing() < standing(visit(0, 5))
    assert standing(visit(0, 1)) < standing(visit(0, 2)) < standing(visit(0, 4))


def test_a_visitors_review_replaces_the_known_users(model):
    base = model.user(0)
    again = visitor(model, reviews_of([visit(base.history.items[0], 1)]), base=base).history
    assert sorted(again.items) == sorted(base.history.items)
    assert again.grades[again.items == base.history.items[0]] == 0


def test_similar_items_share_the_region_and_never_include_the_item(model):
    for hotel in range(0, HOTELS, 9):
        found = items_of(similar_items(model, hotel, everything(HOTELS), 10))
        assert hotel not in found
        assert set(map(region, found)) == {region(hotel)}


def test_training_again_gives_the_same_bits(model):
    assert pack(train_site().ranker) == pack(model.ranker)


def test_a_bundle_recommends_as_its_model_did(model, tmp_path):
    write_bundle(model, tmp_path)
    first, second = (
        recommend(each, each.user(9), everything(), 20) for each in (model, read_bundle(tmp_path))
    )
    assert first == second
