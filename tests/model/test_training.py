from dataclasses import replace

import numpy as np
import pytest

from models_core.analysis import analyse
from models_core.explanation import explain, item_aspects
from models_core.fold_in import fold_in_item, fold_in_user
from models_core.gate import objection
from models_core.prediction import predict
from models_core.reviews import UNKNOWN, Listing
from models_core.training import TrainingSettings
from models_core.warm_up import warm_up


def test_it_beats_tuned_biases_and_passes_the_gate(model):
    assert model.figures["mse"] < model.figures["biases_mse"]
    assert model.objection() is None


def test_progress_only_moves_forward(site):
    reports = []
    site.train(site.where(site.reviews.numbers < 400), report=reports.append)
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions)
    assert 0 <= fractions[0] < 0.8 < fractions[-1] <= 1
    assert any(report.loss for report in reports)


def test_seeds_hold(model):
    for aspect in model.aspects[:-1]:
        others = {w for other in model.aspects if other != aspect for w in other.seed_words}
        assert not others & {*aspect.topic_words, *aspect.praise_words, *aspect.complaint_words}
    by_name = {aspect.name: aspect for aspect in model.aspects}
    assert "unconvincing" in by_name["acting"].complaint_words
    assert "soundtrack" in by_name["music"].topic_words


def test_discovered_aspects_keep_their_ids_and_names(site):
    first = site.train(site.where(site.reviews.numbers < 2_500), TrainingSettings())
    renamed = [a._replace(id=f"my-{a.id}", name=a.name.upper()) for a in first.learned_aspects]
    second = site.train(settings=TrainingSettings(seed=1), previous=renamed)
    assert len(renamed) > 4
    assert {a[:2] for a in renamed[:-1]} <= {a[:2] for a in second.learned_aspects}


def test_flipped_ratings_are_the_top_anomalies(site):
    ratings = site.reviews.ratings.copy()
    flipped = np.flatnonzero(abs(ratings - 3) == 2)[:40]
    ratings[flipped] = 6 - ratings[flipped]
    anomalies = site.train(replace(site.reviews, ratings=ratings)).anomalies
    assert np.isin(anomalies.reviews[:40], flipped).mean() >= 0.85


@pytest.mark.parametrize(("origin", "unit"), [(0, 1), (-20, 20)], ids=["stars", "per cent"])
def test_marks_on_any_scale_teach_what_the_text_does_not_say(site, origin, unit):
    rng, reviews = np.random.default_rng(0), site.reviews
    secret = rng.normal(0, 0.6, (len(site.catalogue), 2))
    marks = reviews.ratings[:, None] + secret[reviews.items] + rng.normal(0, 0.3, (len(reviews), 2))
    marks = (origin + unit * marks.clip(1, 5)).astype(np.float32)
    marks[::2] = np.nan
    marked = replace(reviews, marks={"Humour": marks[:, 0], "direction": marks[:, 1]})
    model = site.train(marked)
    names = [aspect.id for aspect in model.aspects]
    found = np.array([[a.rating for a in item_aspects(model, m)] for m in range(len(secret))])
    gaps = found[:, names.index("humour")] - found[:, names.index("direction")]
    assert np.corrcoef(gaps, secret[:, 0] - secret[:, 1])[0, 1] > 0.85
    assert 0.5 < gaps.std() / (secret[:, 0] - secret[:, 1]).std() < 1.1


def test_only_the_newest_of_a_users_ratings_of_an_item_counts(site):
    few = site.where(site.reviews.numbers < 150)
    repeats = few.take(np.r_[np.zeros(50, np.int64), np.arange(150)])
    pair = few.users[:1], few.items[:1]

    def predicted(old):
        ratings = repeats.ratings.copy()
        ratings[:25], ratings[25:50] = old, 6 - old
        return predict(site.train(replace(repeats, ratings=ratings, texts=[""] * 200)), *pair)[0]

    assert predicted(1) == pytest.approx(predicted(2), abs=0.1)
    model = site.train(few)
    assert len(fold_in_user(model, repeats.take(np.arange(51))).history.items) == 1


DEGENERATE = {
    "one review": lambda r: r.take(np.arange(1)),
    "five reviews": lambda r: r.take(np.arange(5)),
    "one item": lambda r: replace(r, items=np.zeros_like(r.items)),
    "one user": lambda r: replace(r, users=np.zeros_like(r.users)),
    "equal ratings": lambda r: replace(r, ratings=np.full_like(r.ratings, 4)),
    "no text": lambda r: replace(r, texts=[""] * len(r)),
    "only stop words": lambda r: replace(r, texts=["It is. And so?"] * len(r)),
    "anonymous": lambda r: replace(r, users=np.full_like(r.users, UNKNOWN)),
    "japanese": lambda r: replace(r, texts=["東京の映画は最高。", "音楽がひどい"] * (len(r) // 2)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_corpora_give_a_usable_model(site, case, preset):
    reviews = DEGENERATE[case](site.where(site.reviews.numbers < 300))
    settings = (
        site.settings if preset == "default" else TrainingSettings(preset, aspects=3, rounds=5)
    )
    model = site.train(reviews, settings)
    assert model.objection() is None or (preset == "paper" and "number" not in model.objection())
    warm_up(model)
    model.put_item(500, fold_in_item(model, 500, reviews.take(np.arange(1)), Listing("New")))
    user = fold_in_user(model, reviews.take(np.arange(1)))
    for item in (0, 500, 9_999, UNKNOWN):
        rating, weights, ratings, *_ = explain(model, user, item)
        assert reviews.ratings.min() - 0.5 <= rating <= reviews.ratings.max() + 0.5
        assert weights @ ratings == pytest.approx(rating)
    assert np.isfinite(analyse(model, "A great film.").ratings).all()


@pytest.mark.parametrize(
    ("figures", "cause"),
    [
        ({}, None),
        ({"mse": np.nan, "biases_mse": 1.0, "mse_gap_error": 0.1}, "not numbers"),
        ({"mse": 1.2, "biases_mse": 1.0, "mse_gap_error": 0.02}, "rating error"),
        ({"mse": 1.2, "biases_mse": 1.0, "mse_gap_error": 0.3}, None),
        ({"ndcg": 0.01, "popular_ndcg": 0.05, "ndcg_gap_error": 0.002}, "NDCG"),
        ({"ndcg": 0.01, "popular_ndcg": 0.05, "ndcg_gap_error": 0.04}, None),
    ],
)
def test_the_gate_objects_only_to_a_clear_loss(figures, cause):
    found = objection(figures, ())
    assert found is None if cause is None else cause in found


def test_the_gate_objects_to_a_nan(model):
    model.trained.rater.parameters.items.factors[3, 2] = np.nan
    assert "not numbers" in model.objection()
