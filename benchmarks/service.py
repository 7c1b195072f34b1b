"""What the benchmarks share: commands, a trained store, and servers on loopback."""

import argparse
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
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


class Cost(NamedTuple):
    """What a command took. Memory is the most that it and its workers held at once."""

    seconds: float
    gigabytes: float


def show(name: str, figure: str, met: bool, target: str) -> None:
    """Print a figure beside its target."""
    print(f"{name:<32}{figure:<58}{target} {'met' if met else 'MISSED'}", flush=True)


def jmars(environment: Environment, *arguments: object, may_fail: bool = False) -> Cost:
    """Run a command to its end."""
    command, started, peak = [*JMARS, *map(str, arguments)], time.perf_counter(), 0
    with (
        TemporaryFile("w+") as output,
        psutil.Popen(command, env=environment, stdout=output, stderr=output) as process,
    ):
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                process.wait(0.2)
        if process.wait() and not may_fail:
            output.seek(0)
            sys.exit(f"`jmars {arguments[0]}` failed:\n{output.read()}")
    return Cost(time.perf_counter() - started, peak / 1e9)


def embedded(folder: Path) -> Environment:
    """Return the environment of a store in this folder, whatever store the user has configured."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("JMARS_")}
    own |= {"JMARS_ADMIN_KEY": KEY, "JMARS_LOG_LEVEL": "warning", "JMARS_DATA_DIR": str(folder)}
    return own | {"JMARS_RETRAIN_AFTER_REVIEWS": "0", "JMARS_RETRAIN_EVERY_HOURS": "0"}


def import_corpus(environment: Environment, corpus: Path) -> Cost:
    """Run `jmars import`."""
    items = corpus / "items.parquet"
    return jmars(
        environment, "import", corpus / "train.parquet", *["--items", items] * items.exists()
    )


def train(environment: Environment, corpus: Path) -> Cost:
    """Run `jmars train`, with the corpus's seed words if it has any."""
    aspects = corpus / "aspects.tsv"
    return jmars(environment, "train", *["--aspects", aspects] * aspects.exists())


@contextmanager
def trained_store(options: argparse.Namespace) -> Iterator[Environment]:
    """Yield the environment of a throwaway store that is trained on the corpus."""
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        kept, data = options.keep or Path(scratch, "trained"), Path(scratch, "data")
        if not kept.exists():
            import_corpus(embedded(kept), options.corpus)
            train(embedded(kept), options.corpus)
        shutil.copytree(kept, data)
        environment = embedded(data)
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
            time.sleep(0.01)
        yield Server(port, psutil.Process(process.pid), time.perf_counter() - started)


@contextmanager
def _running(command: list[str], environment: Environment) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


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
