"""What the benchmarks of the running service share: a trained store, and servers on loopback."""

import argparse
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
import psycopg
import redis
import sqlalchemy as sa
from wire import KEY, Client

JMARS = (sys.executable, "-m", "app.cli")
PATIENCE_SECONDS = 900

Environment = dict[str, str]


class Server(NamedTuple):
    """A process that listens on loopback."""

    port: int
    process: psutil.Process
    seconds_to_ready: float

    @property
    def family(self) -> list[psutil.Process]:
        """It and all its workers."""
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        """Return the processor time that they have used."""
        return sum(sum(process.cpu_times()[:2]) for process in self.family)


def parser(description: str | None) -> argparse.ArgumentParser:
    """Return the options that every such benchmark takes."""
    options = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("corpus", type=Path, help="a folder with a train.parquet")
    options.add_argument("--keep", type=Path, help="train here once, and reuse it in later runs")
    options.add_argument("--postgres", metavar="URL", help="use a scratch database on this server")
    options.add_argument("--redis", metavar="URL", help="run the jobs under Celery")
    return options


def jmars(environment: Environment, *arguments: object) -> None:
    """Run a command to its end."""
    command = [*JMARS, *map(str, arguments)]
    subprocess.run(command, env=environment, check=True, stdout=sys.stderr)


@contextmanager
def trained_store(options: argparse.Namespace) -> Iterator[Environment]:
    """Yield the environment of a throwaway store that is trained on the corpus."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("JMARS_")}
    own |= {"JMARS_ADMIN_KEY": KEY, "JMARS_LOG_LEVEL": "warning"}
    own |= {"JMARS_RETRAIN_AFTER_REVIEWS": "0", "JMARS_RETRAIN_EVERY_HOURS": "0"}
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        kept, data = options.keep or Path(scratch, "trained"), Path(scratch, "data")
        if not kept.exists():
            _train(own | {"JMARS_DATA_DIR": str(kept)}, options.corpus)
        shutil.copytree(kept, data)
        environment = own | {"JMARS_DATA_DIR": str(data)}
        if options.postgres:
            environment["JMARS_DATABASE_URL"] = stack.enter_context(_database(options.postgres))
            jmars(environment, "migrate", "--from-embedded")
        if options.redis:
            prefix = stack.enter_context(_key_prefix(options.redis))
            environment |= {"JMARS_REDIS_URL": options.redis, "JMARS_REDIS_PREFIX": prefix}
            stack.enter_context(_running([*JMARS, "worker"], environment))
        yield environment


@contextmanager
def jmars_server(environment: Environment) -> Iterator[Server]:
    """Run `jmars serve`, in one process, until the block ends."""
    with server([*JMARS, "serve", "--port", "{port}"], environment, "/health/ready") as running:
        yield running


@contextmanager
def server(command: Sequence[str], environment: Environment, ready_path: str) -> Iterator[Server]:
    """Run a command with a free `{port}`, and wait until a path answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    started = time.perf_counter()
    with _running([part.format(port=port) for part in command], environment) as process:
        while not Client(port).answers(ready_path):
            if process.poll() is not None or time.perf_counter() - started > PATIENCE_SECONDS:
                sys.exit(f"{command} did not become ready.")
            time.sleep(0.02)
        yield Server(port, psutil.Process(process.pid), time.perf_counter() - started)


@contextmanager
def _running(command: list[str], environment: Environment) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def _train(environment: Environment, corpus: Path) -> None:
    items, aspects = corpus / "items.parquet", corpus / "aspects.tsv"
    jmars(environment, "import", corpus / "train.parquet", *["--items", items] * items.exists())
    jmars(environment, "train", *["--aspects", aspects] * aspects.exists())


@contextmanager
def _database(url: str) -> Iterator[str]:
    name = f"jmars_benchmark_{secrets.token_hex(8)}"
    with psycopg.connect(url, autocommit=True) as postgres:
        postgres.execute(f"CREATE DATABASE {name}")
        try:
            yield sa.make_url(url).set(database=name).render_as_string(hide_password=False)
        finally:
            postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def _key_prefix(url: str) -> Iterator[str]:
    prefix = f"jmars-benchmark-{secrets.token_hex(8)}:"
    with redis.Redis.from_url(url) as keys:
        try:
            yield prefix
        finally:
            for key in keys.scan_iter(f"{prefix}*"):
                keys.delete(key)
