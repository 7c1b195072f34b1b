"""Filters, pages and reasons."""

from typing import get_args

import pytest

from app.serving.reasons import worded
from models_core.recommendation import Reason, ReasonKind
from tests.api.site import ITEM, USER

FOR_USER = f"users/{USER}/recommendations"


def ids(items):
    return [item["item_id"] for item in items]


def test_list_holds_all_but_what_the_user_has_seen(shared, sample):
    everything = {item.item_id for item in sample.items}
    seen = {review.item_id for review in sample.reviews if review.user_id == USER}
    assert set(shared.recommended()) == everything - seen
    assert set(shared.recommended(include_seen=True)) == everything
    scores = [item["score"] for item in shared.get(FOR_USER, limit=1000)["items"]]
    assert scores == sorted(scores, reverse=True)


def test_filters_apply_before_the_cut(shared, sample):
    genres = sorted({film.genre for film in sample.films})[:3]
    members = {film.item_id for film in sample.films if film.genre in genres}
    first, second, *rest = [item for item in shared.recommended() if item in members]
    assert shared.recommended(category=genres, exclude=[first, second, "no"], limit=3) == rest[:3]
    assert shared.recommended(category="no such genre") == []


def test_candidates_are_ranked_without_the_visitors_own(shared):
    reviews = [{"item_id": ITEM, "rating": 5}, {"item_id": "new", "rating": 4, "text": "Funny."}]
    answer = shared.post("recommendations", reviews=reviews, candidates=[ITEM, "film-002", "no"])
    assert (ids(answer["items"]), answer["source"]) == (["film-002"], "visitor")
    assert shared.post("recommendations", candidates=[])["items"] == []


def test_unknown_user_gets_the_labelled_list_of_the_average_user(shared):
    unknown, average = shared.get("users/nobody/recommendations"), shared.post("recommendations")
    assert (unknown["source"], average["source"]) == ("unknown_user", "average_user")
    assert unknown["items"] == average["items"]
    assert len(unknown["items"]) == 10


@pytest.mark.parametrize(
    ("path", "field", "params"),
    [
        (FOR_USER, "items", {}),
        (f"items/{ITEM}/similar", "items", {}),
        ("items", "items", {}),
        ("items", "items", {"query": "the"}),
        ("users", "users", {"query": "ER-01"}),
        ("reviews", "reviews", {"item_id": ITEM}),
        ("admin/jobs", "jobs", {}),
        ("admin/models", "models", {}),
    ],
)
def test_pages_make_up_the_whole_list(shared, path, field, params):
    whole = shared.get(path, limit=1000, **params)[field]
    assert len(whole) > 1
    limit = len(whole) // 3 or 1
    pages = list(shared.pages(path, field, limit=limit, **params))
    assert [len(page) for page in pages[:-1]] == [limit] * (len(pages) - 1)
    assert pages[-1]
    assert [row for page in pages for row in page] == whole


def test_pages_neither_overlap_nor_skip_when_reviews_and_models_change(embedded):
    expected = embedded.recommended()
    pages = embedded.pages(FOR_USER, "items", limit=6)
    served = ids(next(pages))
    for item in served[:3]:
        embedded.review(user_id=USER, item_id=item, rating=1, text="Dreadful in every way.")
    embedded.work()
    served += ids(next(pages))
    embedded.post("admin/models/1/activate")
    served += [item for page in pages for item in ids(page)]
    assert sorted(served) == sorted(expected)


def test_cursor_of_another_list_is_refused(shared):
    cursor = shared.get(FOR_USER)["next_cursor"]
    for path in ("users/viewer-002/recommendations", "reviews", "items"):
        assert "cursor" in shared.problem(422, "GET", path, params={"cursor": cursor})["detail"]


def test_similar_items_leave_out_the_item_itself(shared):
    similar = ids(shared.get(f"items/{ITEM}/similar", limit=1000)["items"])
    assert similar
    assert ITEM not in similar


def test_search_finds_a_title_whatever_its_case_and_word_order(shared, sample):
    film = max(sample.films, key=lambda film: len(film.title))
    query = " ".join(reversed(film.title.upper().split()))
    assert ids(shared.get("items", query=query)["items"])[0] == film.item_id


def test_reasons_name_only_what_the_user_reviewed(shared, sample):
    seen = {review.item_id for review in sample.reviews if review.user_id == USER}
    titles = {item.item_id: item.title for item in sample.items}
    items = shared.get(FOR_USER)["items"]
    assert items[0]["reasons"]
    for item in items:
        for reason in item["reasons"]:
            assert "{" not in reason["text"]
            if reason["item_id"]:
                assert reason["item_id"] in seen
                assert titles[reason["item_id"]] in reason["text"]


@pytest.mark.parametrize("kind", get_args(ReasonKind))
def test_every_kind_of_reason_has_words(shared, kind):
    named = (
        {"aspect": 0}
        if kind == "aspect"
        else {"item": 1}
        if kind.startswith(("sim", "rev"))
        else {}
    )
    assert "%" not in worded(shared.replica.view, Reason(kind, **named))["text"]


def test_hidden_item_is_absent_from_every_public_answer(embedded, sample):
    site, title = embedded, sample.items[0].title
    key = site.key("public")
    site.put(f"items/{ITEM}", hidden=True)
    fan = {"reviews": [{"item_id": ITEM, "rating": 5}], "include_seen": True, "limit": 100}
    answers = [
        site.post("recommendations", key, include="explanation", **fan),
        site.post("recommendations", key, candidates=[ITEM]),
        site.get("items/film-002/similar", key, limit=100),
        site.get("items", key, limit=100),
        site.get("items", key, query=title),
        site.get(FOR_USER, include_seen=True, limit=100),
    ]
    assert ITEM not in str(answers)
    assert title not in str(answers)
    for route in ("", "/aspects", "/explanation", "/similar"):
        site.problem(404, "GET", f"items/{ITEM}{route}", key=key)
    hidden, unknown = (site.predicted(None, item) | {"item_id": ""} for item in (ITEM, "nothing"))
    assert hidden == unknown

    assert site.get(f"items/{ITEM}")["hidden"]
    assert ITEM in ids(site.get("items", include_hidden=True)["items"])
    site.put(f"items/{ITEM}", hidden=False)
    assert ITEM in site.recommended(include_seen=True)


def test_visitors_review_of_a_hidden_item_counts_as_one_of_an_unknown_item(embedded):
    key = embedded.key("public")
    embedded.put(f"items/{ITEM}", hidden=True)
    hidden, unknown = (
        embedded.post("recommendations", key, reviews=[{"item_id": item, "rating": 5}])
        for item in (ITEM, "nothing")
    )
    assert hidden == unknown


def test_reason_shows_no_word_of_a_hidden_items_listing(embedded):
    reason = Reason(
        "similar_listing", item=embedded.replica.view.catalogue.number(ITEM), label="noir"
    )
    assert "noir" in worded(embedded.replica.view, reason)["text"]
    embedded.put(f"items/{ITEM}", hidden=True)
    assert (
        worded(embedded.replica.view, reason)["text"] == "Is listed like an item that you reviewed"
    )
