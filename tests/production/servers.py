"""A Postgres and a Redis of the tests' own, on spare loopback ports, which they may kill."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.processes import Process, free_port


def program(name):
    """Find a server's program on the PATH, or where Debian keeps Postgres's."""
    folders = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"no {name} installed")


class Server:
    """Runs a command until `probe`, another command, succeeds. `ending` is its abruptest signal."""

    def __init__(self, url, command, probe, ending, log, **options):
        self.url = url
        self._launch = lambda: Process(command, log, **options)
        self._probe = probe
        self._ending = ending

    def start(self):
        self._process = self._launch()
        self._process.eventually(
            lambda: subprocess.run(self._probe, capture_output=True).returncode == 0
        )

    def crash(self):
        self._process.send_signal(self._ending)
        self._process.wait()

    @contextmanager
    def down(self):
        self.crash()
        try:
            yield
        finally:
            self.start()


def own_postgres(folder):
    port, data, initdb = str(free_port()), folder / "postgres", program("initdb")
    owner = {"user": "nobody" if os.geteuid() == 0 else None, "cwd": folder}  # it refuses root
    if owner["user"]:
        shutil.chown(folder, owner["user"])
    cluster = ["--auth=trust", "--username=jmars", "--encoding=UTF8", "--no-locale", "--no-sync"]
    subprocess.run([initdb, *cluster, data], check=True, capture_output=True, **owner)
    return Server(
        url=f"postgresql://jmars@127.0.0.1:{port}/postgres",
        command=[program("postgres"), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"],
        probe=[program("pg_isready"), "-h", "127.0.0.1", "-p", port],
        ending=signal.SIGQUIT,  # no checkpoint: it comes back through crash recovery
        log=folder / "postgres.log",
        **owner,
    )


def own_redis(folder):
    port = str(free_port())
    return Server(
        url=f"redis://127.0.0.1:{port}/0",
        command=[program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""],
        probe=[program("redis-cli"), "-p", port, "ping"],
        ending=signal.SIGKILL,
        log=folder / "redis.log",
        cwd=folder,
    )
