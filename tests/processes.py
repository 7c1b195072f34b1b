"""Real processes for the tests to start, watch and kill."""

import os
import signal
import socket
import subprocess
import sys
import time

JMARS = (sys.executable, "-m", "app.cli")
PATIENCE_SECONDS = 400  # only a failing test waits it out; a first run compiles its kernels


def environment(**settings):
    """Return this process's environment with the given settings as variables."""
    given = {
        f"JMARS_{name.upper()}": "" if value is None else str(value)
        for name, value in settings.items()
    }
    return os.environ | given


def run_jmars(*arguments, **settings):
    """Run the real command to its end."""
    return subprocess.run(
        [*JMARS, *map(str, arguments)],
        env=environment(**settings),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def kill_process_of(job):
    """kill -9 the process that holds a job, which signs its lease as host:pid."""
    os.kill(int(job.worker.rpartition(":")[2]), signal.SIGKILL)


def eventually(observe, seconds=PATIENCE_SECONDS):
    """Return what `observe` returns, as soon as that is true."""
    deadline = time.monotonic() + seconds
    while not (seen := observe()):
        assert time.monotonic() < deadline, f"still {seen!r} after {seconds} s"
        time.sleep(0.05)
    return seen


class Process(subprocess.Popen):
    """A background process that writes to a log file, and is stopped when its block ends."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("ab") as file:
            streams = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            super().__init__(list(map(str, command)), **streams, **options)

    def eventually(self, observe):
        """Wait as `eventually` does, but fail at once if this process ends."""

        def while_alive():
            assert self.poll() is None, self.log.read_text()
            return observe()

        return eventually(while_alive)

    def stop(self):
        """Ask it to end, and return its exit status."""
        self.terminate()
        try:
            return self.wait(60)
        finally:
            self.kill()

    def __exit__(self, *_):
        self.stop()
