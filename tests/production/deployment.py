"""The service as docker-compose.yml runs it, but as plain processes that share no disk."""

import signal
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psycopg
import yaml

from app.settings import Settings
from app.store.database import Database
from app.store.jobs import UNFINISHED, get_job, unfinished_jobs
from tests.processes import JMARS, Process, environment, eventually, free_port, kill_process_of

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]
ADMIN_KEY = "the-admin-key-of-these-tests"
TESTS_HOST = "tests"  # the one whose data folder `Deployment.database` uses
MOST_REQUESTS = 20_000  # for each thread of a load


class Deployment(ExitStack):
    """Starts processes, and stops whichever still run at the end."""

    def __init__(self, folder, **settings):
        super().__init__()
        self.folder = folder
        self.settings = {"admin_key": ADMIN_KEY, "log_format": "json", **settings}
        self.database = Database(Settings(data_dir=folder / TESTS_HOST, **self.settings))
        self.callback(self.database.close)
        self.workers = {}
        self._processes = []

    def __exit__(self, *details):
        for process in self._processes:  # all at once, which is quicker than in turn
            process.terminate()
        return super().__exit__(*details)

    def start(self, host, *arguments, **settings):
        """Run a command with the data folder and the log of the named host."""
        variables = environment(data_dir=self.folder / host, **self.settings | settings)
        log = self.folder / f"{host}.log"
        self._processes.append(Process([*JMARS, *arguments], log, env=variables))
        return self.enter_context(self._processes[-1])

    def start_worker(self, service):
        self.workers[service] = self.start(service, *COMPOSE[service]["command"])

    def kill_worker(self, service, job):
        """End a worker as a lost host would: neither of its processes can hand the job back."""
        supervisor = self.workers.pop(service)
        supervisor.send_signal(signal.SIGSTOP)
        kill_process_of(job)
        supervisor.kill()

    def serve(self, host, command=("serve",), **settings):
        """Start an API on a spare loopback port. The last of a repeated option counts."""
        port = free_port()
        process = self.start(host, *command, "--host", "127.0.0.1", "--port", port, **settings)
        return self.enter_context(Api(process, port))

    def job(self, job_id):
        with self.database.read() as connection:
            return get_job(connection, job_id)

    def finished(self, job_id):
        eventually(lambda: self.job(job_id).status not in UNFINISHED)
        return self.job(job_id)

    def under_way(self, job_id):
        """Wait until a training is in its rounds. The paper's 500 leave time to interrupt them."""
        return eventually(lambda: (job := self.job(job_id)).progress > 0.2 and job)

    def unfinished(self, queue):
        with self.database.read() as connection:
            return unfinished_jobs(connection, queue)

    @contextmanager
    def trap(self, table):
        """Halt whoever writes to a table. Yields a function that waits until someone has."""
        waiting = "SELECT 1 FROM pg_locks WHERE relation = %s::regclass AND NOT granted"
        with psycopg.connect(self.settings["database_url"]) as connection:
            connection.execute(f"LOCK TABLE {table} IN EXCLUSIVE MODE")
            yield lambda: eventually(lambda: connection.execute(waiting, [table]).fetchone())


class Api(httpx.Client):
    """A client with the admin key, and the process that it talks to."""

    def __init__(self, process, port):
        headers = {"Authorization": f"Bearer {ADMIN_KEY}"}
        url = f"http://127.0.0.1:{port}"
        super().__init__(base_url=url, headers=headers, timeout=60, trust_env=False)
        self.process = process

    def answer(self, path, body=None):
        """GET, or POST a body, and insist on success."""
        reply = self.get(path) if body is None else self.post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def ready(self, version=None):
        """Wait until it is ready, in touch with its database, and on a version if one is given."""

        def readiness():
            try:
                health = self.get("/health/ready").json()
            except httpx.TransportError:
                return False
            return health.get("database") and version in (None, health["model_version"])

        self.process.eventually(readiness)
        return self

    def version(self):
        return self.answer("/v1/model")["model_version"]

    def train(self, **request):
        return self.answer("/v1/admin/trainings", request)["job_id"]

    def activate(self, version):
        self.answer(f"/v1/admin/models/{version}/activate", {})

    def recommend(self, user_id="viewer-001"):
        return self.answer(f"/v1/users/{user_id}/recommendations")

    def review_as_newcomer(self):
        """Post a review by a new user, whose id is also the review's, and return that id."""
        name = uuid.uuid4().hex
        [outcome] = self.answer("/v1/reviews", {"reviews": [review_by(name)]})["reviews"]
        assert outcome["status"] == "created"
        return name

    def knows(self, *user_ids):
        """Say whether the model in this process's memory has parameters for all these users."""
        pairs = [{"user_id": user_id, "item_id": "film-001"} for user_id in user_ids]
        predictions = self.answer("/v1/predictions", {"pairs": pairs})["predictions"]
        return {prediction["source"] for prediction in predictions} == {"user"}


def review_by(name):
    text = "The acting is superb, but the plot drags."
    return {"review_id": name, "user_id": name, "item_id": "film-001", "rating": 4, "text": text}


@contextmanager
def load(*calls, pause=0.02):
    """Repeat each call in a thread until the block ends, gathering results. Any failure raises."""
    results, stop = [], threading.Event()

    def repeat(call):
        for _ in range(MOST_REQUESTS):
            results.append(call())
            if stop.wait(pause):
                return

    with ThreadPoolExecutor(len(calls)) as pool:
        threads = [pool.submit(repeat, call) for call in calls]
        try:
            yield results
        finally:
            stop.set()
    for thread in threads:
        thread.result()
