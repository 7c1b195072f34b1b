"""Keys, limits and what a caller is told when refused."""

import asyncio
import json
import logging
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.api import bodies, routing
from app.api.application import create_app
from app.api.routes import imports, predictions
from app.serving import limits, service
from app.settings import Settings
from app.store.keys import list_keys, revoke_key
from tests.api.site import ADMIN_KEY, ITEM, USER, serving
from tests.processes import eventually

LADDER = ["public", "read", "write", "admin"]
OPERATIONS = [
    (method.upper(), path)
    for path, methods in create_app(Settings()).openapi()["paths"].items()
    for method in methods
]


def scope_needed(method, path):
    """The promise, stated apart from the routes that keep it."""
    if path.startswith("/health/"):
        return None
    if path.startswith("/v1/admin/"):
        return "admin"
    if path == "/metrics":
        return "metrics"
    if method in ("PUT", "DELETE") or (method, path) == ("POST", "/v1/reviews"):
        return "write"
    return "read" if path.startswith(("/v1/users", "/v1/reviews")) else "public"


def test_every_route_admits_exactly_the_keys_that_it_should(embedded):
    keys = {scope: embedded.key(scope) for scope in [*LADDER, "metrics"]}
    assert len(OPERATIONS) > 30
    for method, template in OPERATIONS:
        path, needed = re.sub(r"\{\w+\}", "999", template), scope_needed(method, template)
        for wrong in (None, "wrong"):
            assert embedded.send(method, path, key=wrong).status_code == (401 if needed else 200)
        for held, key in keys.items():
            below = LADDER[: LADDER.index(held)] if held in LADDER else []
            admitted = held == "admin" or needed in (None, held, *below)
            status = embedded.send(method, path, key=key).status_code
            assert (status != 403) == admitted, (method, template, held)
            assert status not in (401, 500)


def test_public_key_learns_nothing_about_a_named_user(shared):
    key = shared.key("public")

    def refusals(user):
        named, path = {"user_id": user}, f"items/{ITEM}/explanation"
        pairs = [{"item_id": ITEM}, {"item_id": ITEM} | named]
        return [
            shared.problem(403, "POST", "predictions", {"pairs": pairs}, key=key),
            shared.problem(403, "POST", "recommendations", named, key=key),
            shared.problem(403, "POST", path, named, key=key),
            shared.problem(403, "GET", path, params=named, key=key),
        ]

    assert refusals(USER) == refusals("nobody")
    shared.problem(403, "GET", "items", params={"include_hidden": True}, key=key)
    answers = [shared.post("recommendations", key, include="explanation")] + [
        shared.get(template.replace("{item_id}", ITEM), key)
        for method, template in OPERATIONS
        if method == "GET" and scope_needed(method, template) == "public"
    ]
    assert not re.search("user_id|review_id|viewer-", json.dumps(answers))


def test_revoked_key_stops_working_by_itself(site):
    key = site.key("read")
    site.get("model", key)
    with site.database.write() as connection:
        revoke_key(connection, list_keys(connection)[-1].id)
    eventually(lambda: site.send("GET", "model", key=key).status_code == 401)


def test_unknown_parameters_are_refused_on_every_route(shared):
    for method, template in OPERATIONS:
        if template.startswith("/v1/"):
            path = re.sub(r"\{\w+\}", "999", template)
            assert "typo" in shared.problem(422, method, path, params={"typo": 1})["detail"]
    assert "typo" in shared.problem(422, "POST", "recommendations", {"typo": None})["detail"]
    pairs = [{"item_id": ITEM, "typo": 1}]
    assert "typo" in shared.problem(422, "POST", "predictions", {"pairs": pairs})["detail"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("analysis", {"text": "x" * 100_001}),
        ("predictions", {"pairs": [{"item_id": ITEM}] * (limits.MAX_PAIRS + 1)}),
        ("reviews", {"reviews": [{"item_id": ITEM, "rating": 3}] * (limits.MAX_BATCH + 1)}),
        ("recommendations", {"limit": limits.MAX_PAGE + 1}),
        ("recommendations", {"limit": 101, "include": "explanation"}),
    ],
)
def test_request_past_a_limit_is_refused_briefly(shared, path, body):
    assert len(str(shared.problem(422, "POST", path, body))) < 500


@pytest.mark.parametrize(
    "content",
    [b"{", b"[" * 100_000, b'{"text":"\\ud800"}', b'{"text":"\xff"}', b"[]", b"", b"null"]
    + [b'{"text":"","rating":%s}' % number for number in (b"NaN", b"1e999", b"9" * 5000)],
    ids=lambda content: repr(content[:30]),
)
def test_body_that_is_not_sound_json_is_refused(shared, content):
    shared.problem(422, "POST", "analysis", content=content)


def test_large_body_is_refused_whether_or_not_it_declares_its_length(shared):
    large = b" " * (limits.MAX_BODY_BYTES + 1)
    for content in (large, iter([large])):
        assert shared.problem(413, "POST", "analysis", content=content)["type"] == "too-large"
    shared.problem(401, "POST", "analysis", content=large, key=None)
    assert shared.answer("POST", "reviews", content=large + b'{"reviews":[]}') == {"reviews": []}
    with serving(shared.database.settings, max_import_bytes=10) as strict:
        strict.problem(413, "POST", "admin/imports", content=b"x" * 11)


def test_parameter_that_may_not_repeat_is_refused_when_it_does(shared):
    assert "limit" in shared.problem(422, "GET", "items?limit=1&limit=2")["detail"]


def test_wrong_path_method_or_media_type_gets_a_problem(shared):
    shared.problem(404, "GET", "nothing")
    shared.problem(405, "PATCH", "model")
    shared.problem(415, "POST", "analysis", data={"text": "a form"})
    for undecodable in ("%ff", "%00"):
        shared.problem(422, "GET", f"items/{undecodable}")


def test_only_public_keys_are_limited_in_rate(shared):
    with serving(shared.database.settings, public_rate=0.001) as site:
        public, read = site.key("public"), site.key("read")
        site.get("model", public)
        assert site.problem(429, "GET", "model", key=public)["type"] == "rate-limited"
        assert all(site.get("model", read) for _ in range(3))


def test_large_body_uses_up_more_of_the_rate(shared):
    with serving(shared.database.settings, public_rate=1) as site:
        public, padded = site.key("public"), b"{}" + b" " * 1_000_000
        site.answer("POST", "recommendations", content=padded, key=public)
        site.problem(429, "GET", "model", key=public)


def test_only_listed_origins_may_read_answers(shared):
    def allowed(site, origin, method="GET"):
        asking = {"Access-Control-Request-Method": "POST"}
        asking |= {"Access-Control-Request-Headers": "authorization,content-type"}
        reply = site.send(method, "model", key=None, headers={"Origin": origin} | asking)
        return reply.headers.get("access-control-allow-origin") == origin

    assert not allowed(shared, "https://shop.example")
    with serving(
        shared.database.settings, cors_origins="https://a.example, https://b.example/"
    ) as s:
        assert allowed(s, "https://b.example", "OPTIONS")
        assert allowed(s, "https://a.example")
        assert not allowed(s, "https://c.example")


def test_log_has_the_request_id_but_no_key_or_user(shared, caplog):
    with caplog.at_level(logging.INFO, "app.api"):
        reply = shared.send("GET", "users/someone/profile", headers={"X-Request-Id": "abc-1"})
    assert reply.headers["x-request-id"] == "abc-1"
    [line] = [str(vars(record)) for record in caplog.records if record.name == "app.api"]
    assert "/v1/users/{user_id}/profile" in line
    assert "someone" not in line
    assert ADMIN_KEY not in line
    forged = shared.send("GET", "model", headers={"X-Request-Id": 'a" b'})
    assert re.fullmatch("[0-9a-f]{16}", forged.headers["x-request-id"])


def test_unexpected_error_is_a_problem_that_points_to_the_log(shared, monkeypatch):
    monkeypatch.setattr(predictions, "analysis", lambda *_: {}["a secret"])
    answer = shared.problem(500, "POST", "analysis", {"text": ""}, headers={"X-Request-Id": "r-7"})
    assert "r-7" in answer["detail"]
    assert "secret" not in answer["detail"]


def test_heavy_request_does_not_hold_up_the_others(shared, monkeypatch):
    def held_analysis(*arguments):
        begun.set()
        assert others_served.wait(30)
        return real_analysis(*arguments)

    begun, others_served, real_analysis = threading.Event(), threading.Event(), predictions.analysis
    monkeypatch.setattr(predictions, "analysis", held_analysis)
    with ThreadPoolExecutor() as threads:
        heavy = threads.submit(shared.post, "analysis", text="The plot was good. " * 5000)
        assert begun.wait(30)
        assert shared.recommended()
        assert shared.quotes()
        monkeypatch.setattr(service, "MOST_HEAVY_IN_HAND", 1)
        shared.problem(503, "POST", "recommendations", {"limit": 1000})
        others_served.set()
        assert heavy.result()["opinions"]


def test_docs_page_loads_nothing_from_elsewhere(shared):
    page = shared.send("GET", "/docs", key=None).text
    sources = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert sources
    for source in sources:
        assert source.startswith("/docs/")
        assert shared.send("GET", source, key=None).is_success


def while_the_body_arrives(monkeypatch, happen):
    async def slow_stream(request, most_bytes):
        async for chunk in bodies.limited_stream(request, most_bytes):
            yield chunk
        monkeypatch.undo()
        await asyncio.to_thread(happen)

    for module in (routing, imports):
        monkeypatch.setattr(module, "limited_stream", slow_stream)


@pytest.mark.parametrize("path", ["recommendations", "admin/imports"])
def test_key_revoked_while_the_body_arrives_is_refused(embedded, monkeypatch, path):
    def revoke():
        with embedded.database.write() as connection:
            revoke_key(connection, list_keys(connection)[-1].id)
        embedded.replica.catch_up()

    key = embedded.key("admin")
    while_the_body_arrives(monkeypatch, revoke)
    embedded.problem(401, "POST", path, {}, key=key)


def test_item_hidden_while_the_body_arrives_is_not_listed(embedded, monkeypatch):
    while_the_body_arrives(monkeypatch, lambda: embedded.put(f"items/{ITEM}", hidden=True))
    assert embedded.post("recommendations", candidates=[ITEM])["items"] == []
