"""What a write changes at once, what fold-in adds, and that neither is ever lost."""

import pytest
import sqlalchemy as sa

from app.ingest.records import Review
from app.ingest.writing import post_reviews
from app.store import folded, tables
from app.store.folded import Subject, save_states
from tests.api.site import ITEM, USER, serving
from tests.processes import eventually
from worker import fold_in, train
from worker.backlog import MANY

PRAISE = "The music was wonderful and the soundtrack is superb."


def add_newcomers(site):
    """A new user, and a new item that they and an old user review."""
    site.review(review_id="new", user_id="newcomer", item_id="debut", rating=5, text=PRAISE)
    site.review(user_id="newcomer", item_id=ITEM, rating=1, text="The plot was dreadful.")
    site.review(
        user_id=USER, item_id="debut", rating=4, text="The acting was brilliant throughout."
    )


def answers(site):
    return [
        site.get("users/newcomer/recommendations", include="explanation"),
        site.get(f"users/{USER}/recommendations"),
        site.get("items/debut/aspects"),
    ]


def states(site):
    with site.database.read() as connection:
        return set(connection.execute(sa.select(*tables.folded.c["kind", "number", "state"])))


def test_review_marks_its_item_as_seen_before_it_is_folded_in(site):
    best = site.recommended()[0]
    for user in (USER, "newcomer"):
        review_id = site.review(user_id=user, item_id=best, rating=5)
        assert not site.get(f"reviews/{review_id}")["folded_in"]
        assert best not in site.recommended(user)
    with serving(site.database.settings) as restarted:
        assert best not in restarted.recommended()
    site.work()
    assert best not in site.recommended()
    site.delete(f"reviews/{review_id}")
    site.work()
    assert best in site.recommended("newcomer")


def test_new_users_and_items_work_once_folded_in(site):
    add_newcomers(site)
    site.put("items/listed", title="Only a title", category="Fantasy")
    assert site.predicted("newcomer", "debut")["source"] == "unknown_user_and_item"
    site.work()
    assert site.get("reviews/new")["folded_in"]
    assert site.predicted("newcomer", "debut")["source"] == "user"
    assert any(quote in PRAISE for quote in site.quotes("debut"))
    assert {"debut", "listed"} <= set(site.recommended("viewer-002"))


def test_visitor_gets_what_a_stored_user_with_the_same_reviews_does(embedded):
    reviews = [{"item_id": f"film-00{n}", "rating": n, "text": PRAISE} for n in (2, 3, 4)]
    pair = {"item_id": ITEM}
    [visiting] = embedded.post("predictions", pairs=[pair], reviews=reviews)["predictions"]
    embedded.post("reviews", reviews=[review | {"user_id": "twin"} for review in reviews])
    embedded.work()
    stored = embedded.predicted("twin", ITEM)
    assert stored["predicted_rating"] == pytest.approx(visiting["predicted_rating"], abs=1e-5)


def test_other_processes_follow_by_themselves(site):
    with serving(site.database.settings) as other:
        add_newcomers(site)
        site.put("items/film-002", hidden=True)
        site.work()
        eventually(lambda: other.get("reviews/new")["folded_in"])
        eventually(lambda: answers(other) == answers(site))
        site.post("admin/models/1/activate")
        eventually(lambda: other.get("model")["model_version"] == 1)


def test_folded_in_state_survives_a_restart(site):
    add_newcomers(site)
    site.work()
    with serving(site.database.settings) as restarted:
        assert answers(restarted) == answers(site)


@pytest.mark.parametrize("worker", ["the same", "another"])
def test_folding_in_twice_changes_nothing(embedded, worker):
    add_newcomers(embedded)
    embedded.work()
    before, answered = states(embedded), answers(embedded)
    if worker == "another":
        fold_in._folder.cache_clear()
    with embedded.database.write() as connection:
        again = tables.models.update().values(folded_through=tables.models.c.trained_through)
        connection.execute(again)
    embedded.post("admin/models/2/activate")
    embedded.work()
    assert embedded.get("admin/jobs", kind="fold_in")["jobs"][0]["result"] == {"folded": 4}
    assert (states(embedded), answers(embedded)) == (before, answered)


def test_rolling_back_folds_later_reviews_into_the_old_model(site):
    add_newcomers(site)
    site.work()
    site.post("admin/models/1/activate")
    assert "debut" not in site.recommended()
    assert not site.get("reviews/new")["folded_in"]
    site.work()
    assert site.get("users/newcomer/recommendations")["model_version"] == 1
    assert site.predicted("newcomer", "debut")["source"] == "user"


def test_reviews_that_arrive_during_a_training_are_folded_into_its_model(embedded, monkeypatch):
    def train_while_reviews_arrive(*arguments, **options):
        add_newcomers(embedded)
        embedded.work(["fold_in"])
        return real_train(*arguments, **options)

    real_train = train.train
    monkeypatch.setattr(train, "train", train_while_reviews_arrive)
    embedded.post("admin/trainings")
    embedded.work()
    assert embedded.get("model")["model_version"] == 3
    assert embedded.predicted("newcomer", "debut")["source"] == "user"


def test_one_user_who_cannot_be_folded_in_holds_up_nobody(embedded, monkeypatch, caplog):
    def fail_for_two_reviews(model, reviews):
        return real_fold(model, reviews) if len(reviews) != 2 else 1 / 0

    real_fold = fold_in.fold_in_user
    monkeypatch.setattr(fold_in, "fold_in_user", fail_for_two_reviews)
    add_newcomers(embedded)
    embedded.review(user_id="later", item_id=ITEM, rating=3)
    embedded.work()
    assert "ZeroDivisionError" in caplog.text
    assert embedded.predicted("later", "debut")["source"] == "user"


@pytest.mark.parametrize("step", ["fold_in_user", "fold_in_item"])
def test_review_is_not_folded_in_while_its_user_or_item_fails(site, monkeypatch, step):
    def post(name, user=USER, item=ITEM):
        site.review(review_id=name, user_id=user, item_id=item, rating=3)
        site.work()

    def waiting():
        reviews = site.all("reviews", "reviews", limit=1000)
        return {review["review_id"] for review in reviews if not review["folded_in"]}

    for earlier in ("trained", "folded"):
        with monkeypatch.context() as broken:
            broken.setattr(fold_in, step, lambda *_: 1 / 0)
            post(f"first after {earlier}")
            post(f"second after {earlier}")
        post(f"other after {earlier}", "later", "film-002")
        assert waiting() == {f"first after {earlier}", f"second after {earlier}"}
        post(f"mended after {earlier}")
        assert waiting() == set()


def test_training_takes_in_a_review_that_failed_to_fold_in(embedded, monkeypatch):
    monkeypatch.setattr(fold_in, "fold_in_user", lambda *_: 1 / 0)
    embedded.review(review_id="new", user_id=USER, item_id=ITEM, rating=3)
    embedded.work()
    assert not embedded.get("reviews/new")["folded_in"]
    embedded.post("admin/trainings")
    embedded.work()
    assert embedded.get("reviews/new")["folded_in"]


def test_erased_user_leaves_no_mark_of_a_failure(site):
    user = Subject("user", site.replica.view.users.number(USER))

    def fail():
        with site.database.write() as connection:
            save_states(connection, 2, {}, covers=0, through=0, failed=[user])

    fail()
    assert states(site) == {("failed user", user.number, None)}
    site.delete(f"users/{USER}")
    fail()
    assert states(site) == set()


def test_bulk_write_is_one_change_and_one_job(site):
    jobs = len(site.get("admin/jobs", kind="fold_in")["jobs"])
    bulk = [Review(f"new-{n % 3}", 4, f"bulk-{n % 20}", PRAISE) for n in range(1500)]
    post_reviews(site.database, bulk)
    site.work()
    newest, *others = site.get("admin/jobs", kind="fold_in")["jobs"]
    assert (len(others), newest["result"]) == (jobs, {"folded": 23})
    assert site.predicted("bulk-19", "new-2")["source"] == "user"


def test_latest_review_is_folded_in_ahead_of_a_backlog_and_says_so(site, monkeypatch):
    def look_then_save(connection, version, states, **positions):
        site.replica.catch_up()
        seen.append([site.get(f"reviews/{name}")["folded_in"] for name in ("bulk-0", "single")])
        save_states(connection, version, states, **positions)

    seen = []
    bulk = [Review("film-002", 4, f"bulk-{n}", review_id=f"bulk-{n}") for n in range(MANY)]
    post_reviews(site.database, bulk)
    site.review(review_id="single", user_id=USER, item_id=ITEM, rating=3)
    monkeypatch.setattr(fold_in, "ROUND_SECONDS", 0)
    monkeypatch.setattr(folded, "save_states", look_then_save)
    site.work()
    assert seen[:3] == [[False, False], [False, False], [False, True]]
    assert site.get("reviews/bulk-0")["folded_in"]


def test_edited_or_deleted_review_is_no_longer_quoted(site):
    add_newcomers(site)
    site.work()
    assert len(site.quotes("debut")) > 1
    site.review(review_id="new", user_id="newcomer", item_id="debut", rating=5, text="x" * 99)
    assert all("acting" in quote for quote in site.quotes("debut"))
    site.delete(f"reviews/{site.get('reviews', item_id='debut')['reviews'][0]['review_id']}")
    assert site.quotes("debut") == []


def test_deleted_item_takes_its_reviews_and_its_id_starts_afresh(site):
    site.delete(f"items/{ITEM}")
    assert ITEM not in site.recommended(include_seen=True)
    assert site.get("reviews", item_id=ITEM)["reviews"] == []
    site.put(f"items/{ITEM}", title="Another film")
    site.work()
    assert not any(aspect["mentions"] for aspect in site.get(f"items/{ITEM}/aspects")["aspects"])
    assert site.recommended(include_seen=True).count(ITEM) == 1


def test_state_of_a_user_who_was_erased_meanwhile_is_not_kept(site):
    number = site.replica.view.users.number(USER)
    site.delete(f"users/{USER}")
    with site.database.write() as connection:
        save_states(connection, 2, {Subject("user", number): b"their profile"}, covers=0, through=0)
    assert states(site) == {("user", number, None)}


def test_process_starts_over_when_the_log_no_longer_reaches_back_to_it(embedded):
    with embedded.database.write() as connection:
        connection.execute(tables.items.update().values(hidden=tables.items.c.item_id == ITEM))
        connection.execute(tables.changes.insert().values(kind="keys"))
        connection.execute(tables.changes.delete().where(tables.changes.c.kind != "keys"))
    embedded.settle()
    assert embedded.recommended(include_seen=True)
    assert ITEM not in embedded.recommended(include_seen=True)
