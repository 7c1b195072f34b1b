"""No request, however odd, is answered with a server error or outside the OpenAPI document."""

import json

import hypothesis
import pytest
import schemathesis
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.api.site import ADMIN_KEY, ITEM, USER

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
EXAMPLES = 6  # for each operation, of sound requests and of unsound ones
LONGEST_QUERY = 10_000  # the client refuses to send a much longer one

REVIEW = {"item_id": ITEM, "rating": 4, "text": "Good."}
VISITOR = {"reviews": [REVIEW], "aspect_weights": {"music": 1}, "query": "funny"}
ITEM_CHANGE = {"item_id": "i", "title": "T", "categories": ["c"], "attributes": {"a": 1}}
STORED = {"user_id": USER, "review_id": "r", "title": "T", "aspect_ratings": {"music": 3}}
FILTERS = {"limit": 3, "category": ["c"], "exclude": ["i"], "cursor": None}
BODIES = {
    ("POST", "predictions"): VISITOR | {"pairs": [{"user_id": USER, "item_id": ITEM}]},
    ("POST", "recommendations"): VISITOR | FILTERS | {"user_id": USER, "candidates": [ITEM]},
    ("POST", "analysis"): REVIEW,
    ("POST", "reviews"): {"reviews": [REVIEW | STORED | {"created_at": "2024-01-01"}]},
    ("PUT", "items"): {"items": [ITEM_CHANGE]},
    ("PUT", "admin/aspects"): {"aspects": [{"id": "story", "name": "plot", "seeds": ["plot"]}]},
    ("PUT", "admin/scale"): {"min": 1, "max": 5},
    ("POST", "admin/trainings"): {"seed": 1},
}
AWKWARD = ["\0", "\ud800", "", float("nan"), 1e308, -(10**400), 2**63, "0001-01-01T00:00:00+23:00"]


def spoiled(value, awkward):
    """Yield the value with each of its leaves, and each of its keys, replaced in turn."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: each} for each in spoiled(inner, awkward))
        if isinstance(awkward, str):
            yield value | {awkward: 1}
    elif isinstance(value, list):
        yield from ([each] for each in spoiled(value[0], awkward))
    else:
        yield awkward


def test_awkward_value_in_any_field_is_no_server_error(site):
    for (method, path), body in BODIES.items():
        site.answer(method, path, body)
        for each in (each for awkward in AWKWARD for each in spoiled(body, awkward)):
            reply = site.send(method, path, content=json.dumps(each))
            assert reply.status_code < 500, (path, each)
    site.work(["fold_in"])
    assert site.get("admin/store")["fold_in_lag_seconds"] == 0


def test_awkward_value_in_any_parameter_is_no_server_error(site):
    for template, methods in site.get("/openapi.json")["paths"].items():
        for method, operation in methods.items():
            path = template.format(item_id=ITEM, user_id=USER, review_id="r", job_id=1, version=2)
            names = [p["name"] for p in operation.get("parameters", []) if p["in"] == "query"]
            for query in (f"{n}={x}" for n in names for x in ("%00", "%ED%A0%80", "", "9" * 30)):
                reply = site.send(method, f"{path}?{query}", content="item_id,rating\na,3\n")
                assert reply.status_code < 500, (path, query)


@pytest.mark.parametrize("mode", GenerationMode)
def test_schemathesis_finds_no_fault(site, mode):
    schema = schemathesis.openapi.from_dict(site.get("/openapi.json"))
    for operation in (result.ok() for result in schema.get_all_operations()):
        if mode.is_negative and not {"parameters", "requestBody"} & set(operation.definition.raw):
            continue  # there is nothing to get wrong

        @hypothesis.given(case=operation.as_strategy(generation_mode=mode))
        @hypothesis.settings(
            max_examples=EXAMPLES,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        def check(case):
            request = case.as_transport_kwargs(base_url="http://testserver")
            request["headers"]["Authorization"] = f"Bearer {ADMIN_KEY}"
            request["content"], _ = request.pop("data", None), request.pop("cookies")
            hypothesis.assume(len(str(request["params"])) < LONGEST_QUERY)
            case.validate_response(site.http.request(**request), checks=CHECKS)

        check()
