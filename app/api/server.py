"""Runs the application under uvicorn, in one process or several."""

import gc
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import TemporaryDirectory

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from app.api.protocol import Protocol
from app.errors import UnavailableError
from app.logs import configure_logging
from app.settings import Settings
from app.tuning import tune_process

SHUTDOWN_SECONDS = 20  # for requests in hand, within the 30 s that orchestrators commonly allow
KEEP_ALIVE_SECONDS = 75  # longer than a load balancer's, so that it is the one to hang up
STARTUP_SECONDS = 60


@contextmanager
def listening(host: str, port: int) -> Iterator[socket.socket]:
    """Take the port first, so that a taken one is reported before any slow work."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise UnavailableError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    with listener:
        yield listener


def address(listener: socket.socket) -> str:
    """Return the server's URL."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run_server(
    settings: Settings, listener: socket.socket, workers: int = 1, *, load_first: bool = False
) -> None:
    """Serve until a signal arrives, then finish the requests in hand."""
    config = uvicorn.Config(
        partial(_application, settings, load_first),
        factory=True,
        lifespan="on",
        workers=workers,
        http=Protocol,
        ws="none",
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=STARTUP_SECONDS,
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
        return
    with TemporaryDirectory(prefix="jmars-metrics-") as shared:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared  # read when a process imports the library
        Multiprocess(config, [listener]).run()


def _application(settings: Settings, load_first: bool) -> ASGIApp:
    """Set up one serving process."""
    tune_process()
    gc.disable()  # imports make many objects, and next to no garbage
    from app.api.application import create_app  # slow, and a supervisor never needs it

    configure_logging(settings)
    app = create_app(settings, load_first=load_first)
    gc.freeze()  # a full collection would otherwise walk every imported module, mid-request
    gc.set_threshold(2_000)  # many short pauses, not a few long ones
    gc.enable()
    return app
