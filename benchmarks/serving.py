"""Time the busiest routes over HTTP, beside Cornac's own server in the same run.

    uv run --group peers python benchmarks/serving.py CORPUS [--seconds 10] [--keep FOLDER]

Each server is one process. Cornac's answers with the bare ids of a 32-factor MF's top 10, seen
items removed, and checks no key. The client shares the machine, so CPU times are printed too.
"""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cornac
import numpy as np
import polars as pl
from service import Server, jmars_server, parser, server, show, trained_store
from traffic import Traffic
from wire import Client, request, segment, under_load

import app
import models_core
import worker

CONNECTIONS = 8
WORKERS_START_SECONDS = 5
TURNS = 5  # the servers take turns, so that a change in the machine's load meets both


class Timing(NamedTuple):
    """Milliseconds for one request."""

    median: float
    cpu: float


@contextmanager
def cornac_server(corpus: Path, ready_path: str) -> Iterator[Server]:
    """Fit Cornac's MF, and serve it as its documentation says to."""
    ratings = pl.read_parquet(corpus / "train.parquet", columns=["user_id", "item_id", "rating"])
    rows = ratings.drop_nulls().unique(["user_id", "item_id"], maintain_order=True).rows()
    model = cornac.models.MF(k=32, seed=0).fit(cornac.data.Dataset.from_uir(rows))
    with TemporaryDirectory() as folder:
        saved = {"MODEL_PATH": model.save(folder, True), "MODEL_CLASS": "cornac.models.MF"}
        command = [sys.executable, "-m", "gunicorn", "--log-level=error", "--no-control-socket"]
        command += ["-b", "127.0.0.1:{port}", "-w", "1", "cornac.serving.app:app"]
        with server(command, dict(os.environ) | saved, ready_path) as running:
            yield running


def one_at_a_time(target: Server, make: Callable[[], bytes], count: int) -> Timing:
    """Time requests on an otherwise idle server."""
    messages, client, before = (
        [make() for _ in range(count)],
        Client(target.port),
        target.cpu_seconds(),
    )
    seconds = [client.seconds(message) for message in messages]
    return Timing(1000 * float(np.median(seconds)), 1000 * (target.cpu_seconds() - before) / count)


def throughputs(targets: dict[Server, Callable[[], bytes]], seconds: float) -> list[float]:
    """Return the requests a second that each server answers flat out."""
    answered = dict.fromkeys(targets, 0)
    for _ in range(TURNS):
        for target, make in targets.items():
            messages = cycle([make() for _ in range(10_000)])
            answered[target] += len(under_load(target.port, messages, seconds / TURNS, CONNECTIONS))
    return [count / seconds for count in answered.values()]


def seconds_to_run(*command: str) -> float:
    """Return the best of three runs of Python with these arguments."""

    def once() -> float:
        started = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    return min(once() for _ in range(3))


def compare(ours: Server, theirs: Server, traffic: Traffic, seconds: float) -> None:
    """Print each figure beside its target."""

    def their_top_ten() -> bytes:
        return request("GET", their_path(traffic))

    time.sleep(WORKERS_START_SECONDS)
    one_at_a_time(ours, traffic.top_ten, 200)
    rate, their_rate = throughputs({ours: traffic.top_ten, theirs: their_top_ten}, seconds)
    figure = f"{rate:,.0f}/s; Cornac {their_rate:,.0f}/s; {rate / their_rate:.2f}x"
    show("top 10 with reasons", figure, rate >= 3 * their_rate, "3x")

    load = max(rate, 3 * their_rate) / 2
    messages = [traffic.top_ten() for _ in range(int(load * seconds))]
    p50, p99 = np.percentile(under_load(ours.port, messages, seconds, CONNECTIONS, load), [50, 99])
    figure = f"median {1000 * p50:.2f} ms; p99 {1000 * p99:.2f} ms"
    show(f"the same at {load:,.0f}/s", figure, p99 < 0.005, "5 ms")

    peer = one_at_a_time(theirs, their_top_ten, 1000)
    print(f"{'one request to Cornac':<32}{peer.median:.2f} ms (CPU {peer.cpu:.2f})")
    own = one_at_a_time(ours, traffic.top_ten, 1000)
    print(f"{'one top 10 with reasons':<32}{own.median:.2f} ms (CPU {own.cpu:.2f})")
    for name, make, most in [
        ("explanation with quotes", traffic.explanation, 4),
        ("a visitor with 3 reviews", traffic.visitor, 4),
        ("analysis of 150 words", traffic.analysis, 4),
        ("similar items", traffic.similar, 4),
        ("1,000 predictions", traffic.predictions, 8),
    ]:
        own = one_at_a_time(ours, make, 2000 // most)
        figure = f"{own.median:.2f} ms (CPU {own.cpu:.2f}); {own.median / peer.median:.2f}x"
        figure += f" (CPU {own.cpu / peer.cpu:.2f}x)"
        show(name, figure, own.median <= most * peer.median, f"{most}x")


def their_path(traffic: Traffic) -> str:
    return f"/recommend?uid={segment(traffic.user())}&k=10&remove_seen=true"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=10, help="of each load test")
    options = arguments.parse_args()
    traffic = Traffic(options.corpus)
    for package in (app, models_core, worker):  # as installing them does, and did for the peers
        compileall.compile_dir(package.__path__[0], quiet=1)
    with trained_store(options) as environment:
        with (
            jmars_server(environment) as ours,
            cornac_server(options.corpus, their_path(traffic)) as theirs,
        ):
            compare(ours, theirs, traffic, options.seconds)
        restarts = []
        for _ in range(3):
            with jmars_server(environment) as restarted:
                restarts.append(restarted.seconds_to_ready)
    imports = seconds_to_run("-c", "import numba, fastapi")
    for name, seconds, most in [
        ("jmars --help", seconds_to_run("-m", "app.cli", "--help"), 0.5),
        ("a restart to ready", min(restarts), 2),
    ]:
        figure = f"{seconds:.2f} s; numba and FastAPI {imports:.2f} s; {seconds / imports:.2f}x"
        show(name, figure, seconds <= most * imports, f"{most}x")


if __name__ == "__main__":
    main()
