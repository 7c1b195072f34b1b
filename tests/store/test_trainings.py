from datetime import timedelta

import pytest
import sqlalchemy as sa

from app.errors import ConflictError
from app.settings import Settings
from app.store import aspects, jobs, leases, models, tables
from app.store.housekeeping import keep_house
from app.store.trainings import TrainingRequest, request_training, retrain_if_due
from models_core.aspects.seeds import Seed

RULES = Settings(retrain_after_reviews=5, retrain_every_hours=24)


def backdate(connection, column, **age):
    connection.execute(column.table.update().values({column: tables.now() - timedelta(**age)}))


def test_asking_twice_starts_one_training(connection, add_reviews):
    add_reviews(1)
    first = request_training(connection, TrainingRequest())
    assert request_training(connection, TrainingRequest()) == first
    leases.claim(connection, first, "a", 60)
    assert request_training(connection, TrainingRequest()) == first


def test_other_settings_or_seeds_make_another_training(connection, add_reviews):
    add_reviews(1)
    asked = [request_training(connection, TrainingRequest(seed=seed)) for seed in (0, 1)]
    aspects.set_seeds(connection, [Seed("plot", "Plot", ("story",))])
    asked.append(request_training(connection, TrainingRequest(seed=1)))
    assert len(set(asked)) == 3


def test_an_empty_store_trains_only_behind_an_import(connection):
    with pytest.raises(ConflictError, match="no reviews"):
        request_training(connection, TrainingRequest())
    importing = jobs.enqueue(connection, "import", {})
    assert request_training(connection, TrainingRequest()) > importing


def test_enough_new_reviews_repeat_the_active_training_once(connection, add_model, add_reviews):
    add_reviews(9)
    add_model(settings={"preset": "paper", "seed": 7})
    add_reviews(4)
    assert retrain_if_due(connection, RULES) is None
    add_reviews(1)
    job = jobs.get_job(connection, retrain_if_due(connection, RULES))
    assert (job.payload["preset"], job.payload["seed"]) == ("paper", 7)
    assert retrain_if_due(connection, RULES) is None


def test_the_schedule_retrains_only_when_something_changed(connection, add_model, add_reviews):
    add_reviews(1)
    add_model()
    backdate(connection, tables.models.c.created_at, hours=25)
    assert retrain_if_due(connection, RULES) is None
    add_reviews(1)
    switched_off = Settings(retrain_after_reviews=0, retrain_every_hours=0)
    assert retrain_if_due(connection, switched_off) is None
    assert retrain_if_due(connection, RULES)


def test_neither_a_held_back_model_nor_a_pin_retrains_in_a_loop(connection, add_model, add_reviews):
    first, _ = add_model(), add_model()
    add_reviews(5)
    add_model("it is worse than biases")
    assert retrain_if_due(connection, RULES) is None
    models.activate(connection, first)
    add_reviews(5)
    assert retrain_if_due(connection, RULES) is None


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_retraining_pauses_after_one_that_did_not_end_well(
    connection, add_model, add_reviews, ending
):
    add_model()
    add_reviews(5)
    jobs.end_job(connection, retrain_if_due(connection, RULES), ending)
    assert retrain_if_due(connection, RULES) is None
    backdate(connection, tables.jobs.c.finished_at, minutes=61)
    assert retrain_if_due(connection, RULES)


def test_housekeeping_resumes_a_fold_in_that_was_cancelled(connection, add_model, add_reviews):
    add_model()
    add_reviews(1)
    [waiting] = jobs.unfinished_jobs(connection, "fold_in")
    jobs.cancel_job(connection, waiting.id)
    keep_house(connection, RULES)
    assert len(jobs.unfinished_jobs(connection, "fold_in")) == 1


def test_housekeeping_keeps_every_change_that_a_rollback_needs(connection, add_model, add_reviews):
    add_reviews(3)
    oldest = models.get_model(connection, add_model())
    add_reviews(3)
    add_model()
    backdate(connection, tables.changes.c.created_at, days=2)
    keep_house(connection, RULES)
    first_kept = connection.scalar(sa.select(sa.func.min(tables.changes.c.position)))
    assert first_kept == oldest.trained_through > 1
