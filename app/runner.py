"""Keeps a process of the `worker` package running for each queue."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from tempfile import TemporaryDirectory

from app.errors import UnavailableError
from app.settings import Settings
from app.store.database import Database
from app.store.jobs import Queue
from app.store.leases import hand_back

ALL_QUEUES: tuple[Queue, ...] = ("training", "fold_in")
STOP_SECONDS = 5
RESTART_SECONDS = 1
TRAINING_NICENESS = 5  # answers and fold-ins on the same host come first

log = logging.getLogger(__name__)


def embedded_runner(
    settings: Settings, queues: Sequence[Queue] = ALL_QUEUES, *, delay: float = 0
) -> AbstractContextManager[None]:
    """Run the jobs beside a command, unless Redis is set: then `jmars worker` runs them."""
    if settings.redis_url:
        return nullcontext()
    if settings.log_level == "info":  # the command's own output says how its jobs go
        settings = settings.model_copy(update={"log_level": "warning"})
    return running_workers(settings, queues, delay=delay)


@contextmanager
def running_workers(
    settings: Settings, queues: Sequence[Queue], *, delay: float = 0
) -> Iterator[None]:
    """Start the processes after a delay, restart any that ends, and stop them with the block."""
    stop = threading.Event()

    def supervise(queue: Queue) -> None:
        stop.wait(delay)
        while not stop.is_set():
            status = _run_process(settings, queue, stop)
            if not stop.wait(RESTART_SECONDS) and status:
                log.warning("The %s worker ended with status %d and is restarted.", queue, status)

    supervisors = [threading.Thread(target=supervise, args=[queue]) for queue in queues]
    try:
        for supervisor in supervisors:
            supervisor.start()
        yield
    finally:
        stop.set()
        for supervisor in supervisors:
            supervisor.join()


def worker_name(pid: int) -> str:
    """Return how a process of this host signs its leases."""
    return f"{socket.gethostname()}:{pid}"


def _run_process(settings: Settings, queue: Queue, stop: threading.Event) -> int:
    """Run one process to its end. It reads the settings from a pipe, and exits when that closes.

    The system closes the pipe however this process dies, so no worker is ever left behind.
    """
    with (
        TemporaryDirectory(prefix="jmars-") as scratch,  # removed even if the worker is killed
        subprocess.Popen(
            [sys.executable, "-P", "-m", "worker", queue],  # -P: not ./worker.py
            stdin=subprocess.PIPE,
            bufsize=0,
            env=os.environ | {"TMPDIR": scratch},
            process_group=0,  # Ctrl-C is for the command, which then stops its workers in order
        ) as process,
    ):
        assert process.stdin
        if queue == "training":
            niceness = os.getpriority(os.PRIO_PROCESS, 0) + TRAINING_NICENESS
            os.setpriority(os.PRIO_PROCESS, process.pid, niceness)
        with process.stdin, suppress(BrokenPipeError):
            process.stdin.write(settings.model_dump_json().encode() + b"\n")
            while process.poll() is None and not stop.wait(0.2):
                pass
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
        process.kill()
    if process.returncode:
        crashed = process.returncode != -signal.SIGTERM  # a service manager signals every process
        with (
            suppress(UnavailableError),  # then the lease runs out instead
            closing(Database(settings)) as database,
            database.write() as connection,
        ):
            hand_back(connection, worker_name(process.pid), crashed=crashed)
    return process.returncode
