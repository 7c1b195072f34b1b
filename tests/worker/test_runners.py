import subprocess
import sys

from app.store import jobs
from tests.processes import PATIENCE_SECONDS, environment

BLOATED_WORKER = """
from app.settings import load_settings
from app.store.database import Database
from worker import runners, running

running.JOBS["train"] = "builtins:repr"
runners.RETIRE_ABOVE_BYTES = 1024**2
runners.poll(Database(load_settings()), "training")
"""


def test_a_process_that_grew_large_empties_its_queue_and_then_ends(sqlite_database):
    with sqlite_database.write() as connection:
        for _ in range(2):
            jobs.enqueue(connection, "train", {})
    variables = environment(data_dir=sqlite_database.settings.data_dir)
    command = [sys.executable, "-c", BLOATED_WORKER]
    subprocess.run(command, env=variables, timeout=PATIENCE_SECONDS, check=True)
    with sqlite_database.read() as connection:
        assert [job.status for job in jobs.list_jobs(connection, 5)] == ["succeeded"] * 2
