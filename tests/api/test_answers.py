"""Predictions, explanations, analyses and profiles."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.api.site import ITEM, USER

FAN = {"reviews": [{"item_id": "film-002", "rating": 5, "text": "The music was wonderful."}]}


def assert_adds_up(answer):
    weights, ratings = (
        np.array([a[key] for a in answer["aspects"]]) for key in ("weight", "rating")
    )
    assert weights.sum() == pytest.approx(1, abs=1e-5)
    assert weights @ ratings == pytest.approx(answer["predicted_rating"], abs=1e-4)
    assert ((ratings >= 1) & (ratings <= 5)).all()


def test_predictions_come_in_order_and_say_what_is_unknown(shared):
    sources = {
        (USER, ITEM): "user",
        (None, ITEM): "average_user",
        ("nobody", ITEM): "unknown_user",
        (USER, "nothing"): "unknown_item",
        ("nobody", "nothing"): "unknown_user_and_item",
    }
    pairs = [{"user_id": user, "item_id": item} for user, item in sources]
    answer = shared.post("predictions", pairs=pairs)
    assert answer["model_version"] == 2
    found = [((p["user_id"], p["item_id"]), p["source"]) for p in answer["predictions"]]
    assert found == list(sources.items())
    assert all(1 <= p["predicted_rating"] <= 5 for p in answer["predictions"])


def test_visitor_stands_only_for_pairs_that_name_no_user(shared):
    pairs = [{"user_id": user, "item_id": ITEM} for user in (None, "nobody", USER)]
    harsh = [{"item_id": f"film-{number:03}", "rating": 1} for number in range(2, 12)]
    alone = shared.post("predictions", pairs=pairs)["predictions"]
    visited = shared.post("predictions", pairs=pairs, reviews=harsh)["predictions"]
    assert visited[0]["source"] == "visitor"
    assert visited[0]["predicted_rating"] < alone[0]["predicted_rating"] - 0.3
    assert visited[1:] == alone[1:]


@pytest.mark.parametrize("count", [0, 10_000])
def test_any_number_of_pairs_up_to_the_limit_is_answered(shared, count):
    answer = shared.post("predictions", pairs=[{"item_id": ITEM}] * count, **FAN)
    assert len(answer["predictions"]) == count


@pytest.mark.parametrize(
    "person", [{}, {"user_id": USER}, FAN, {"aspect_weights": {"Music": 3}}, {"query": "good plot"}]
)
def test_every_route_serves_the_same_rating_and_it_adds_up(shared, person):
    explained = shared.post(f"items/{ITEM}/explanation", **person)
    assert_adds_up(explained)
    visitor = {name: value for name, value in person.items() if name != "user_id"}
    pair = {"user_id": person.get("user_id"), "item_id": ITEM}
    [predicted] = shared.post("predictions", pairs=[pair], **visitor)["predictions"]
    [listed] = shared.post(
        "recommendations", candidates=[ITEM], include_seen=True, include="explanation", **person
    )["items"]
    for other in (predicted, listed):
        assert other["predicted_rating"] == pytest.approx(explained["predicted_rating"], abs=1e-4)
    assert listed["explanation"] == explained


def test_item_rating_is_the_figure_of_the_aspects_route(shared):
    general = shared.get(f"items/{ITEM}/aspects")["aspects"]
    personal = shared.get(f"items/{ITEM}/explanation", user_id=USER)["aspects"]
    assert [a["name"] for a in general] == [a["name"] for a in shared.get("aspects")["aspects"]]
    assert [(a["rating"], a["quotes"]) for a in general] == [
        (a["item_rating"], a["quotes"]) for a in personal
    ]


def test_quotes_are_spans_of_the_items_own_reviews(shared, sample):
    texts = [review.text for review in sample.reviews if review.item_id == ITEM]
    quotes = shared.quotes()
    assert quotes
    assert all(any(quote in text for text in texts) for quote in quotes)


def test_asking_for_an_aspect_gives_it_the_largest_weight(shared):
    aspects = shared.post(f"items/{ITEM}/explanation", aspect_weights={"music": 1e-30})["aspects"]
    assert max(aspects, key=lambda aspect: aspect["weight"])["name"] == "music"


def test_analysis_counts_offsets_in_code_points(shared):
    text = "🎬🎬 The acting was wonderful. The plot was dreadful."
    answer = shared.post("analysis", text=text)
    assert_adds_up(answer)
    opinions = {o["aspect"]: o for o in answer["opinions"]}
    assert opinions["acting"]["sentiment"] > 0 > opinions["story"]["sentiment"]
    assert "plot was dreadful" in text[opinions["story"]["start"] : opinions["story"]["end"]]
    assert {"acting", "plot"} <= {text[word["start"] : word["end"]] for word in answer["words"]}


@settings(max_examples=40)
@given(text=st.text(max_size=200), rating=st.none() | st.floats(1, 5))
def test_any_text_is_read(shared, text, rating):
    answer = shared.post("analysis", text=text, rating=rating, item_id=ITEM)
    assert_adds_up(answer)
    assert all(
        0 <= o["start"] < o["end"] <= len(text) for o in answer["opinions"] + answer["words"]
    )


def test_profile_tells_a_harsh_user_from_a_generous_one(shared, sample):
    viewers = sorted(sample.viewers[:-1], key=lambda viewer: viewer.generosity)
    harsh, generous = (shared.get(f"users/{viewers[at].user_id}/profile") for at in (0, -1))
    assert harsh["rating_offset"] < 0 < generous["rating_offset"]
    assert harsh["reviews"] == sum(r.user_id == harsh["user_id"] for r in sample.reviews)
    assert sum(aspect["weight"] for aspect in harsh["aspects"]) == pytest.approx(1, abs=1e-5)


def test_identical_requests_get_identical_answers(shared):
    request = FAN | {"query": "funny", "include": "explanation"}
    assert shared.post("recommendations", **request) == shared.post("recommendations", **request)


def test_null_means_absent(shared):
    nulls = dict.fromkeys(["reviews", "query", "limit", "category", "candidates", "user_id"])
    assert shared.post("recommendations", **nulls) == shared.post("recommendations")


@pytest.mark.parametrize(
    ("visitor", "cause"),
    [
        ({"aspect_weights": {"beaches": 1}}, "acting, story"),
        ({"aspect_weights": {"music": -1}}, "aspect_weights.music"),
        ({"reviews": [{"item_id": ITEM, "rating": 6}]}, "scale of 1 to 5"),
        ({"reviews": [{"item_id": ITEM, "rating": True}]}, "reviews.0.rating"),
        ({"reviews": [{"item_id": 7, "rating": 3}]}, "reviews.0.item_id"),
    ],
)
def test_faulty_visitor_is_refused_with_the_cause(shared, visitor, cause):
    assert cause in shared.problem(422, "POST", "recommendations", visitor)["detail"]


@pytest.mark.parametrize(
    "path",
    [
        "items/no",
        "items/no/aspects",
        "items/no/explanation",
        "items/no/similar",
        "users/no/profile",
    ],
)
def test_unknown_subject_is_not_found(shared, path):
    assert shared.problem(404, "GET", path)["type"] == "not-found"
