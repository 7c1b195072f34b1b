"""`jmars train` and `jmars models` in embedded mode, on one store that the real command trained."""

import shutil
import signal
from contextlib import closing

import pytest

from app.bundles import DamagedBundleError, load_model, prune_cache
from app.cli.train import read_seeds
from app.errors import InvalidError
from app.ingest.writing import post_reviews
from app.sample.catalogue import generate
from app.settings import Settings
from app.store import jobs, leases, models, site, tables
from app.store.database import open_database
from tests.processes import JMARS, Process, environment, eventually, run_jmars
from worker.running import run_job


@pytest.fixture(scope="module")
def first_training(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with closing(open_database(Settings(data_dir=folder))) as database:
        post_reviews(database, generate(400).reviews)
    return folder, run_jmars("train", "--aspects", "films", data_dir=folder)


@pytest.fixture
def trained(first_training, tmp_path):
    """A copy of that store, where the `jmars` fixture looks for one."""
    folder = shutil.copytree(first_training[0], tmp_path / "data")
    with closing(open_database(Settings(data_dir=folder))) as database:
        yield database


def read(database, query, *arguments):
    with database.read() as connection:
        return query(connection, *arguments)


def test_the_first_training_warns_of_compiling_and_activates_its_model(first_training, trained):
    _, command = first_training
    assert command.returncode == 0, command.stderr
    assert "compiles its kernels" in command.stderr
    assert "Aspects: acting, story" in command.stderr
    assert "100%" in command.stderr
    assert "It is active." in command.stdout
    assert read(trained, site.active_version) == 1
    assert {"acting", "story"} <= {aspect.id for aspect in load_model(trained, 1).aspects}


def test_a_second_training_repeats_the_bundle_and_can_be_rolled_back(trained, jmars):
    assert jmars("train").returncode == 0
    second, first = read(trained, models.list_models)
    assert second.digest == first.digest
    assert "pinned" in jmars("models", "rollback").stdout
    assert jmars("models").stdout.splitlines()[1].split() == ["state", "pinned"]
    assert read(trained, site.active_version) == 1


@pytest.mark.parametrize(
    ("ending", "status"), [(signal.SIGINT, "cancelled"), (signal.SIGKILL, "queued")]
)
def test_ctrl_c_cancels_a_training_and_a_kill_hands_it_back(trained, tmp_path, ending, status):
    def latest():
        return read(trained, jobs.list_jobs, 1)[0]

    variables = environment(data_dir=trained.settings.data_dir)
    with Process([*JMARS, "train", "--preset", "paper"], tmp_path / "log", env=variables) as train:
        train.eventually(lambda: latest().status == "running")
        train.send_signal(ending)
        train.wait()
    assert eventually(lambda: (job := latest()).status != "running" and job).status == status


def test_a_celery_worker_retrains_by_itself_after_enough_reviews(trained, redis_settings, tmp_path):
    post_reviews(trained, generate(5, seed=1).reviews)
    variables = environment(data_dir=tmp_path / "data", retrain_after_reviews=5, **redis_settings)
    with Process([*JMARS, "worker", "--queue", "training"], tmp_path / "log", env=variables) as run:
        run.eventually(lambda: len(read(trained, models.list_models)) == 2)
    assert [model.reviews for model in read(trained, models.list_models)] == [405, 400]


def test_a_job_that_died_just_after_storing_its_model_does_not_train_again(trained):
    [job] = read(trained, jobs.list_jobs, 1)
    with trained.write() as connection:
        leases.renew(connection, job.id, seconds=-1, status="running", result=None)
    run_job(trained, job.id)
    assert read(trained, jobs.get_job, job.id).result == job.result
    assert len(read(trained, models.list_models)) == 1


def test_a_damaged_cache_is_fetched_again_and_a_damaged_store_is_refused(trained):
    load_model(trained, 1)
    file = max(trained.settings.data_dir.glob("bundles/*/*.npy"), key=lambda f: f.stat().st_size)
    whole = file.read_bytes()
    file.write_bytes(whole[:-1])
    load_model(trained, 1)
    assert file.read_bytes() == whole

    file.unlink()
    with trained.write() as connection:
        connection.execute(tables.model_chunks.update().values(data=b"PK"))
    with pytest.raises(DamagedBundleError):
        load_model(trained, 1)
    assert read(trained, site.active_version) is None


def test_a_pruned_version_leaves_the_disk_too(trained):
    load_model(trained, 1)
    prune_cache(trained)
    [folder] = trained.settings.data_dir.glob("bundles/*/")
    with trained.write() as connection:
        connection.execute(tables.models.delete())
    prune_cache(trained)
    assert not folder.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_an_aspects_file_is_read_however_it_was_saved(tmp_path, encoding):
    (file := tmp_path / "aspects.txt").write_text("<Décor>\tcafé bar\r\nprice cost\r\n", encoding)
    seeds = [(seed.name, seed.words) for seed in read_seeds(str(file))]
    assert seeds == [("Décor", ("café", "bar")), ("price", ("cost",))]


@pytest.mark.parametrize("content", [b"", b"a b\n" * 2, b"a " * 2**20], ids=len)
def test_a_file_that_lists_no_usable_aspects_is_refused(tmp_path, content):
    (file := tmp_path / "aspects.txt").write_bytes(content)
    with pytest.raises(InvalidError, match="aspects file"):
        read_seeds(str(file))
