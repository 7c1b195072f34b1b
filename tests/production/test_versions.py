"""Changing the model under a running service, and bundles that have gone bad."""

import json
from collections import defaultdict
from functools import partial

import pytest

from app.store import models
from tests.processes import eventually
from tests.production.deployment import load

PAIRS = [{"user_id": f"viewer-{n:03}", "item_id": f"film-{n:03}"} for n in range(1, 11)]
QUESTIONS = [
    ("/v1/users/viewer-002/recommendations?include=explanation", None),
    ("/v1/predictions", {"pairs": PAIRS}),
    ("/v1/recommendations", {"reviews": [{"item_id": "film-002", "rating": 5}]}),
]


def test_swaps_and_rollbacks_under_load_fail_no_request_and_mix_no_versions(site, api, apis):
    def ask(client, question):
        answer = client.answer(*QUESTIONS[question])
        return question, answer.pop("model_version"), json.dumps(answer)

    def serve_awhile(version):
        for each in apis:
            each.ready(version)
        enough = len(answers) + 12
        eventually(lambda: len(answers) >= enough, seconds=60)

    old = site.finished(api.train(seed=7)).result["version"]  # so that nothing awaits fold-in
    api.activate(old)
    for each in apis:
        each.ready(old)
    askers = [partial(ask, each, question) for each in apis for question in range(len(QUESTIONS))]
    with load(*askers, pause=0.05) as answers:
        new = site.finished(api.train(seed=8)).result["version"]
        for version in [new, old] * 3:
            api.activate(version)
            serve_awhile(version)

    seen = defaultdict(set)
    for question, version, answer in answers:
        seen[question, version].add(answer)
    assert {version for _, version in seen} == {old, new}
    for question in range(len(QUESTIONS)):
        assert len(seen[question, old]) == len(seen[question, new]) == 1
        assert seen[question, old] != seen[question, new]


def damaged_copy(site, version, damage, objection=None):
    """Store a version again as the newest, under its own checksum but with other bytes."""
    with site.database.write() as connection:
        original = models.get_model(connection, version)
        bundle = b"".join(models.read_chunks(connection, version))
        described = {name: getattr(original, name) for name in ("settings", "figures", "reviews")}
        copy = models.begin_model(
            connection, job_id=0, trained_through=0, objection=objection, **described
        )
        models.add_chunk(connection, copy, 0, damage(bundle))
        models.finish_model(connection, copy, digest=original.digest, size=original.size)
    return copy


def truncated(bundle):
    return bundle[:-1000]


def altered(bundle):
    middle = len(bundle) // 2
    return bundle[:middle] + bytes([bundle[middle] ^ 1]) + bundle[middle + 1 :]


@pytest.mark.parametrize("damage", [truncated, altered])
def test_a_damaged_bundle_cannot_be_activated(site, api, damage):
    good = api.version()
    bad = damaged_copy(site, good, damage, objection="it waits for an admin")
    with load(api.recommend) as answers:
        refusal = api.post(f"/v1/admin/models/{bad}/activate")
    assert (refusal.status_code, "damaged" in refusal.json()["detail"]) == (409, True)
    assert {answer["model_version"] for answer in answers} | {api.version()} == {good}


def test_a_new_host_that_finds_the_active_bundle_damaged_serves_the_last_good_one(site, api, apis):
    good = api.version()
    with load(api.recommend):
        api.ready(damaged_copy(site, good, altered))  # which these hosts have whole in their caches
        assert site.serve("newcomer").ready().version() == good
        for each in apis:
            each.ready(good)
