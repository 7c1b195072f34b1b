"""The admin's life: importing, training, choosing versions, naming aspects and watching."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.api.site import ITEM

FILE = "Product,Stars,Comment,Colour\na,5,Lovely,red\nb,4,Fine,red\nc,lots,Odd,red\n"


def names(site):
    return [aspect["name"] for aspect in site.get(f"items/{ITEM}/aspects")["aspects"]]


def seeds(answer):
    return {aspect["name"]: aspect["seeds"] for aspect in answer["aspects"] if aspect["seeds"]}


def test_dry_run_previews_the_mapping_and_the_rejected_rows(empty):
    params = {"name": "shop.csv", "dry_run": True, "map": ["item_id=Product"]}
    reply = empty.send("POST", "admin/imports", content=FILE, params=params)
    assert reply.status_code == 200
    [file] = reply.json()["files"]
    assert file["columns"] == {"item_id": "Product", "rating": "Stars", "text": "Comment"}
    assert [rejection["line"] for rejection in file["rejections"]] == [4]
    assert (empty.get("admin/store")["reviews"], empty.get("admin/jobs")["jobs"]) == (0, [])


def test_upload_is_imported_by_a_job(empty):
    reply = empty.send("POST", "admin/imports", content=FILE, params={"map": "item_id=Product"})
    assert reply.status_code == 202
    empty.work()
    job = empty.get(f"admin/jobs/{reply.json()['job_id']}")
    assert (job["status"], job["result"]["created"], job["result"]["rejected"]) == (
        "succeeded",
        2,
        1,
    )
    store = empty.get("admin/store")
    assert (store["reviews"], store["items"], store["scale"]) == (2, 2, {"min": 1, "max": 5})
    empty.problem(415, "POST", "admin/imports", files={"file": FILE})


def test_asking_twice_starts_one_training_which_can_be_cancelled(site):
    job_id = site.answer("POST", "admin/trainings")["job_id"]
    assert site.post("admin/trainings", preset=None)["job_id"] == job_id
    assert site.get(f"admin/jobs/{job_id}")["status"] == "queued"
    assert site.post(f"admin/jobs/{job_id}/cancel")["status"] == "cancelled"
    site.problem(409, "POST", "admin/jobs/1/cancel")
    site.problem(404, "GET", f"admin/jobs/{2**63 - 1}")


def test_finished_training_shows_its_curve_and_its_figures(shared):
    job, model = shared.get("admin/jobs")["jobs"][0], shared.get("admin/models")["models"][0]
    assert (job["progress"], job["result"]["version"], model["job_id"]) == (1, 2, job["job_id"])
    assert len(job["losses"]) > 1
    assert (model["active"], model["reviews"], model["settings"]["seed"]) == (True, 1600, 2)
    assert model["figures"]["mse"] > 0


def test_rollback_holds_at_once_and_pins_until_the_pin_is_lifted(site):
    assert site.post("admin/models/1/activate")["pinned"]
    assert site.post("recommendations")["model_version"] == 1
    site.delete("admin/pin")
    versions = [(m["active"], m["pinned"]) for m in site.get("admin/models")["models"]]
    assert versions == [(False, False), (True, False)]
    site.problem(404, "POST", "admin/models/3/activate")


def test_renaming_and_hiding_hold_at_once_and_across_versions(site):
    before = site.get("admin/aspects")
    changes = [{"id": "story", "name": "Plot"}, {"name": "music", "hidden": True}]
    after = site.put("admin/aspects", aspects=changes)
    assert list(seeds(after).values()) == list(seeds(before).values())
    for version in (2, 1):
        site.post(f"admin/models/{version}/activate")
        assert {"Plot", "other"} <= set(names(site))
        assert not {"story", "music"} & set(names(site))
    assert site.put("admin/aspects", **before) == before
    assert {"story", "music"} <= set(names(site))


def test_seeds_are_added_dropped_and_replaced(empty):
    sets = empty.get("admin/aspects/starter-sets")["starter_sets"]
    assert seeds(empty.put("admin/aspects", starter_set="hotels")) == sets["hotels"]
    changes = [{"name": "Sea view", "seeds": ["Sea", "view"]}, {"id": "food", "seeds": []}]
    changed = seeds(empty.put("admin/aspects", aspects=changes))
    assert changed.pop("Sea view") == ["sea", "view"]
    assert set(changed) == set(sets["hotels"]) - {"food"}
    replaced = empty.put("admin/aspects", replace=True, aspects=[{"name": "Price"}])
    assert seeds(replaced) == {"Price": ["price"]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"aspects": [{"id": "story", "name": "Acting"}]}, "Two aspects"),
        ({"aspects": [{"name": "Other"}]}, "is kept"),
        ({"aspects": [{"id": "typo", "hidden": True}]}, "no aspect 'typo'"),
        ({"aspects": [{"hidden": True}]}, "needs an `id`"),
        ({"aspects": [{"name": f"a{n}"} for n in range(40)]}, "At most 40"),
        ({"starter_set": "boats"}, "films, hotels"),
    ],
)
def test_faulty_aspects_change_nothing(shared, changes, cause):
    before = shared.get("admin/aspects")
    assert cause in shared.problem(422, "PUT", "admin/aspects", changes)["detail"]
    assert shared.get("admin/aspects") == before


def test_scale_can_only_be_widened(embedded):
    zero = {"item_id": ITEM, "rating": 0}
    assert embedded.post("reviews", reviews=[zero])["reviews"][0]["status"] == "rejected"
    embedded.problem(422, "PUT", "admin/scale", {"min": 2, "max": 10})
    embedded.put("admin/scale", min=0, max=5)
    assert embedded.get("model")["scale"] == {"min": 0, "max": 5}
    review_id = embedded.review(**zero)
    embedded.work()
    assert embedded.get(f"reviews/{review_id}")["folded_in"]


def test_anomalies_page_past_reviews_that_were_deleted(site):
    listed = site.all("admin/anomalies", "anomalies")
    assert len(listed) > 3
    for anomaly in listed[:3]:
        site.delete(f"reviews/{anomaly['review_id']}")
    assert site.all("admin/anomalies", "anomalies", limit=2) == listed[3:]


def test_metrics_count_routes_and_show_the_backlog(site):
    def scrape():
        families = text_string_to_metric_families(site.send("GET", "/metrics").text)
        return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}

    counter = ("jmars_request_duration_seconds_count", "GET", "/v1/items/{item_id}", "200")
    before = scrape().get(counter, 0)
    site.get(f"items/{ITEM}")
    site.review(item_id=ITEM, rating=3)
    metrics = scrape()
    assert metrics[counter] == before + 1
    assert metrics["jmars_model_version",] == 2
    assert metrics["jmars_jobs", "fold_in", "queued"] == 1
    assert metrics["jmars_fold_in_lag_seconds",] > 0
    site.work()
    assert scrape()["jmars_fold_in_lag_seconds",] == 0


def test_first_seeds_keep_the_aspects_that_were_discovered(embedded):
    embedded.put("admin/aspects", replace=True)
    embedded.post("admin/trainings")
    embedded.work()
    learned = embedded.replica.view.model.learned_aspects
    found = {each.name: list(each.seed_words) for each in learned if each.discovered}
    assert len(found) > 1
    assert (
        seeds(embedded.put("admin/aspects", aspects=[{"id": learned[0].id, "hidden": False}])) == {}
    )

    tickets = {"name": "Tickets", "seeds": ["ticket"]}
    assert seeds(embedded.put("admin/aspects", aspects=[tickets])) == found | {
        "Tickets": ["ticket"]
    }
    embedded.put("admin/aspects", replace=True)
    assert list(seeds(embedded.put("admin/aspects", replace=True, aspects=[tickets]))) == [
        "Tickets"
    ]
