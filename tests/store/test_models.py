import pytest
import sqlalchemy as sa

from app.errors import ConflictError, NotFoundError
from app.store import jobs, models, site, tables


def state(connection):
    return site.active_version(connection), models.is_pinned(connection)


def test_the_gate_holds_a_model_back_until_an_admin_activates_it(connection, add_model):
    good, bad = add_model(), add_model("it is worse than biases")
    assert state(connection) == (good, False)
    models.activate(connection, bad)
    assert state(connection) == (bad, False)


def test_a_rollback_holds_until_the_pin_is_lifted(connection, add_model):
    first, _ = add_model(), add_model()
    models.activate(connection, models.rollback_version(connection))
    add_model()
    assert state(connection) == (first, True)
    models.unpin(connection)
    assert state(connection) == (first, False)
    fourth = add_model()
    assert state(connection) == (fourth, False)


def test_going_forward_lifts_the_pin_only_at_the_newest_version(connection, add_model):
    first, second, third = add_model(), add_model(), add_model()
    for version, pinned in [(first, True), (second, True), (third, False)]:
        models.activate(connection, version)
        assert state(connection) == (version, pinned)


def test_a_rollback_skips_versions_that_never_served(connection, add_model):
    first, _, _ = add_model(), add_model("it holds a NaN"), add_model()
    assert models.rollback_version(connection) == first
    models.activate(connection, first)
    with pytest.raises(ConflictError, match="no earlier version"):
        models.rollback_version(connection)


def test_pruning_keeps_the_newest_the_active_and_the_previous(connection, add_model):
    pinned, _, previous = add_model(), add_model(), add_model()
    models.activate(connection, pinned)
    _, newest = add_model(), add_model()
    models.prune_models(connection, keep=1)
    kept = {newest, previous, pinned}
    assert {model.version for model in models.list_models(connection)} == kept
    assert set(connection.scalars(sa.select(tables.model_chunks.c.version))) == kept


def test_a_half_stored_model_is_invisible_and_is_cleared_by_the_next(connection, add_model):
    half = models.begin_model(
        connection, job_id=1, settings={}, figures={}, reviews=0, trained_through=0
    )
    models.add_chunk(connection, half, 0, b"half")
    with pytest.raises(NotFoundError):
        models.activate(connection, half)
    assert add_model() > half
    assert list(models.read_chunks(connection, half)) == []


def test_withdrawing_the_active_version_falls_back_to_the_last_good_one(connection, add_model):
    first, second = add_model(), add_model()
    models.withdraw(connection, second)
    assert state(connection) == (first, False)
    models.withdraw(connection, first)
    assert state(connection) == (None, False)


def test_an_activation_queues_the_fold_in_of_what_came_since(connection, add_model):
    add_model()
    assert len(jobs.unfinished_jobs(connection, "fold_in")) == 1
