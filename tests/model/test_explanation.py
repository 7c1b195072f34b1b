import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_core.analysis import analyse, profile
from models_core.breakdown import break_down
from models_core.bundle import read_bundle
from models_core.explanation import explain, item_aspects, keywords
from models_core.prediction import predict

PLANTED = ["acting", "story", "visuals", "music"]


def places(model):
    return [[aspect.name for aspect in model.aspects].index(name) for name in PLANTED]


def centred(table):
    return (table - np.mean(table, axis=1, keepdims=True)).ravel()


def test_aspect_ratings_follow_the_films_true_merits(site, model):
    true = np.array([[film.merits[name] for name in PLANTED] for film in site.sample.films])
    found = np.array([[a.rating for a in item_aspects(model, item)] for item in range(len(true))])
    assert np.corrcoef(centred(true), centred(found[:, places(model)]))[0, 1] > 0.85


@pytest.mark.parametrize("hidden", [set(), {"acting", "music"}])
def test_explanations_add_up_to_the_prediction(site, model, hidden):
    model = model.relabelled({"story": "plot"}, hidden)
    users, items = site.reviews.users[:100], site.reviews.items[::-1][:100]
    for user, item, served in zip(users, items, predict(model, users, items), strict=True):
        rating, weights, ratings, general, _ = explain(model, model.user(user), item)
        assert len(weights) == len(model.aspects) == 8 - len(hidden)
        assert (weights.sum(), weights @ ratings, rating) == pytest.approx((1, served, served))
        assert 1 <= ratings.min() <= ratings.max() <= 5
        assert general == item_aspects(model, item)
    assert "plot" in [aspect.name for aspect in model.aspects]


@pytest.fixture(scope="module")
def shared_model(bundle):
    return read_bundle(bundle)


def rows_of(numbers):
    return st.lists(numbers, min_size=8, max_size=8).map(np.array)


@given(st.floats(-9, 9), rows_of(st.floats(1e-6, 1)), rows_of(st.floats(-9, 9)))
def test_any_ratings_fit_the_scale_in_their_order(shared_model, overall, weights, ratings):
    found = break_down(shared_model, overall, weights, ratings)
    assert found.weights @ found.ratings == pytest.approx(found.overall)
    assert 1 <= found.ratings.min() <= found.ratings.max() <= 5
    assert np.all(np.diff(found.ratings[np.argsort(ratings)]) > -1e-9)


def test_quotes_are_the_items_own_and_agree_with_its_merits(site, model):
    agreements = []
    for item, film in enumerate(site.sample.films):
        aspects = item_aspects(model, item)
        for name, place in zip(PLANTED, places(model), strict=True):
            quotes = aspects[place].quotes
            assert len({quote.review for quote in quotes}) == len(quotes) <= aspects[place].mentions
            for review, _, start, end, _ in quotes:
                assert site.reviews.items[review] == item
                assert 0 <= start < end <= len(site.reviews.texts[review])
            if abs(film.merits[name]) > 1:
                agreements += [quote.sentiment * film.merits[name] > 0 for quote in quotes]
    assert len(agreements) > 100
    assert np.mean(agreements) > 0.85


def test_the_summary_names_the_strongest_aspect(site, model):
    item = max(range(20), key=lambda item: np.ptp([a.rating for a in item_aspects(model, item)]))
    found = explain(model, model.average_user, item)
    best = max(range(len(model.aspects) - 1), key=found.ratings.__getitem__)
    assert found.summary.startswith(f"Predicted {found.predicted_rating:.1f} out of 5: ")
    assert f"strongest on {model.aspects[best].name} ({found.ratings[best]:.1f})" in found.summary


def test_keywords_are_the_films_own_names(site, model):
    own = [
        keywords(model, item)[0] in " ".join(film.words.values()).casefold()
        for item, film in enumerate(site.sample.films)
        if keywords(model, item)
    ]
    assert len(own) > 80
    assert np.mean(own) > 0.9


def test_analysis_tells_praise_from_complaint_in_one_sentence(model):
    text = "😀 The acting is superb, but the soundtrack is grating."
    found = analyse(model, text)
    assert [
        (text[start:end], model.aspects[aspect].name, sentiment > 0)
        for start, end, aspect, sentiment in found.opinions
    ] == [
        ("😀 The acting is superb", "acting", True),
        ("but the soundtrack is grating.", "music", False),
    ]
    acting, *_, music = found.ratings[places(model)]
    assert music < found.predicted_rating < acting
    assert found.weights @ found.ratings == pytest.approx(found.predicted_rating)
    assert {text[word.start : word.end]: word.kind for word in found.words}[
        "soundtrack"
    ] == "aspect"


def test_profiles_follow_what_viewers_care_about_and_their_generosity(site, model):
    viewers = site.sample.viewers[:120]
    profiles = [
        profile(model, model.user(user), site.where(site.reviews.users == user))
        for user in range(len(viewers))
    ]
    true = np.array([[viewer.interests[name] for name in PLANTED] for viewer in viewers])
    found = np.array([p.weights - p.average_weights for p in profiles])[:, places(model)]
    assert np.corrcoef(centred(true), centred(found))[0, 1] > 0.6
    offsets = [p.rating_offset for p in profiles]
    assert np.corrcoef([viewer.generosity for viewer in viewers], offsets)[0, 1] > 0.75
