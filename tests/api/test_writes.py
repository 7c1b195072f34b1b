"""Writing reviews and items, and the service before its first model."""

import pytest

from tests.api.site import ITEM, USER, segment

ODD_IDS = ["007", "a/b", "gid://shop/Product/1", "東京", "50%", "%2F", "a b+c?d#e", "x/aspects"]


def statuses(answer):
    return [outcome["status"] for outcome in answer["reviews"]]


def test_each_review_gets_its_own_status(empty):
    first = {"review_id": "r", "user_id": "u", "item_id": "i", "rating": 4}
    assert statuses(empty.post("reviews", reviews=[first])) == ["created"]
    again = [
        first,
        first | {"text": "Good."},
        first | {"user_id": "v"},
        {"item_id": "", "rating": 3},
    ]
    answer = empty.post("reviews", reviews=again)
    assert statuses(answer) == ["unchanged", "updated", "rejected", "rejected"]
    assert [outcome["review_id"] for outcome in answer["reviews"]] == ["r", "r", "r", None]
    assert "another user" in answer["reviews"][2]["error"]
    [stored] = empty.get("reviews")["reviews"]
    assert (stored["user_id"], stored["text"], stored["folded_in"]) == ("u", "Good.", False)


def test_only_a_repeated_idempotency_key_keeps_a_review_from_being_stored_again(empty):
    body = {"reviews": [{"item_id": "i", "rating": 4}]}
    keys = [{"Idempotency-Key": "k"}, {"Idempotency-Key": "k"}, {}, {}]
    answers = [empty.answer("POST", "reviews", body, headers=key) for key in keys]
    assert [statuses(each)[0] for each in answers] == ["created", "unchanged", "created", "created"]
    assert len(empty.all("reviews", "reviews", limit=2)) == 3


def test_review_comes_back_as_it_was_written(empty):
    review = {"review_id": "r", "user_id": "u", "item_id": "i", "rating": 4.5, "title": "<b>Hi</b>"}
    review |= {"text": "Très bien 🎬", "aspect_ratings": {"plot": 3.0}}
    empty.review(**review, created_at="2024-05-01T12:00:00+02:00")
    assert empty.get("reviews/r") == review | {
        "created_at": "2024-05-01T10:00:00Z",
        "folded_in": False,
    }


def test_ids_are_opaque(site):
    site.post(
        "reviews",
        reviews=[{"review_id": x, "user_id": x, "item_id": x, "rating": 4} for x in ODD_IDS],
    )
    site.work()
    for an_id, path in ((each, segment(each)) for each in ODD_IDS):
        assert site.put(f"items/{path}", title="T")["item_id"] == an_id
        assert site.get(f"items/{path}/explanation", user_id=an_id)["source"] == "user"
        assert site.get(f"users/{path}/profile")["user_id"] == an_id
        assert [user["user_id"] for user in site.get("users", query=an_id)["users"]][-1] == an_id
        for resource in ("reviews", "users", "items"):
            site.delete(f"{resource}/{path}")
            site.problem(404, "DELETE", f"{resource}/{path}")


def test_item_keeps_what_a_change_leaves_out(empty):
    empty.put("items/i", title="Title", category="a, b", attributes={"size": [1]})
    changes = [{"item_id": "i", "hidden": True}, {"item_id": "j"}, {"item_id": "k", "title": "\0"}]
    outcomes = empty.put("items", items=changes)["items"]
    assert [outcome["status"] for outcome in outcomes] == ["updated", "created", "rejected"]
    kept = {"item_id": "i", "title": "Title", "categories": ["a, b"], "hidden": True}
    assert empty.get("items/i") == kept | {"attributes": {"size": [1]}}
    assert empty.put("items/i", title="", categories=[])["title"] is None
    empty.problem(422, "PUT", "items/i", {"item_id": "j"})
    empty.problem(422, "PUT", "items/i", {"title": "\0"})


def test_attributes_need_the_read_scope(shared):
    assert shared.get(f"items/{ITEM}", shared.key("read"))["attributes"] == {"generated": True}
    assert shared.get(f"items/{ITEM}", shared.key("public"))["attributes"] is None


def test_routes_that_need_a_model_say_that_there_is_none(empty):
    for path in ("aspects", "admin/anomalies", f"users/{USER}/recommendations", "users/u/profile"):
        assert empty.problem(503, "GET", path)["type"] == "no-model"
    for path in ("aspects", "explanation", "similar"):
        assert empty.problem(503, "GET", f"items/i/{path}")["type"] == "no-model"
    bodies = {"predictions": {"pairs": []}, "recommendations": {}, "analysis": {"text": ""}}
    for path, body in bodies.items():
        assert empty.problem(503, "POST", path, body)["type"] == "no-model"
    assert empty.get("/health/ready", key=None)["model_version"] is None
    assert empty.get("model")["model_version"] is None
    assert empty.get("items", query="anything")["items"] == []
    assert "no reviews" in empty.problem(409, "POST", "admin/trainings")["detail"]


def five(**fields):
    reviews = [
        {"user_id": f"u{at % 3}", "item_id": f"i{at % 2}", "rating": at + 1, "text": "A good plot."}
        for at in range(5)
    ]
    return [review | fields for review in reviews]


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    "reviews",
    [five(), five()[:1], five(item_id="i0"), five(rating=4), five(text=""), five(user_id=None)],
    ids=["five", "one review", "one item", "equal ratings", "no text", "anonymous"],
)
def test_smallest_stores_give_sound_answers(empty, reviews):
    empty.post("reviews", reviews=reviews)
    job_id = empty.post("admin/trainings")["job_id"]
    empty.work()
    assert empty.get(f"admin/jobs/{job_id}")["status"] == "succeeded"
    empty.review(user_id="new", item_id="new", rating=2, text="A dull plot.")
    empty.work()
    visitor = {"reviews": [{"item_id": "no", "rating": 5, "text": "Good."}], "query": "plot"}
    listed = empty.post("recommendations", include="explanation", **visitor)["items"]
    assert {item["item_id"] for item in listed} == {"new"} | {r["item_id"] for r in reviews}
    answers = [*listed, empty.post("analysis", text="Good."), empty.predicted("new", "i0")]
    assert all(1 <= answer["predicted_rating"] <= 5 for answer in answers)
    assert all(isinstance(item["score"], float) for item in listed)
    assert isinstance(empty.get("users/new/profile")["rating_offset"], float)
    for path in ("aspects", "items/i0/similar", "items/i0/aspects", "admin/anomalies"):
        assert empty.get(path)["model_version"] == 1


def test_edit_keeps_the_words_that_it_leaves_out(empty):
    review = {"review_id": "r", "item_id": "i", "rating": 4}
    empty.review(**review, text="Good.", title="Hi")
    for edit, expected in [
        ({"rating": 2}, (2, "Good.", "Hi")),
        ({"text": None, "title": None}, (4, "Good.", "Hi")),
        ({"title": ""}, (4, "Good.", "")),
        ({"text": ""}, (4, "", "")),
    ]:
        empty.review(**review | edit)
        stored = empty.get("reviews/r")
        assert (stored["rating"], stored["text"], stored["title"]) == expected
