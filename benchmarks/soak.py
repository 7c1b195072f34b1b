"""Read and write for ten minutes, swap the model twice, and watch for errors and for growth.

    uv run --group peers python benchmarks/soak.py CORPUS [--minutes 10] [--postgres URL]

It exits with 1 if any request fails. Memory is what the serving process holds for itself, without
the bundle that it maps. Each user or item that is folded in takes some until the next training, so
the writes stay among a hundred of each, and any steady rise is a leak.
"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from service import Server, jmars, jmars_server, parser, trained_store
from traffic import Traffic
from wire import Client, request, under_load

REPORTS = 10
SWAPS = {3: 1, 6: 2}  # before which report, to which version
READS_PER_SECOND = 200
WRITES_PER_SECOND = 5
WRITERS = 100


def reads(traffic: Traffic) -> Callable[[], bytes]:
    """Return a maker of requests, of which most are for a top 10."""
    kinds = [traffic.explanation, traffic.visitor, traffic.analysis, traffic.similar] * 10
    kinds += [traffic.top_ten] * 59 + [traffic.predictions]
    return lambda: traffic.random.choice(kinds)()


def among_few(traffic: Traffic) -> Callable[[], bytes]:
    """Return a maker of new reviews by the same few users of the same few items."""
    pairs = [{"user_id": traffic.user(), "item_id": traffic.item()} for _ in range(WRITERS)]
    return lambda: request(
        "POST", "/v1/reviews", {"reviews": [traffic.review() | traffic.random.choice(pairs)]}
    )


def private_megabytes(server: Server) -> float:
    memory = server.process.memory_info()
    return float(memory.rss - memory.shared) / 1e6


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--minutes", type=float, default=10)
    options = arguments.parse_args()
    traffic, seconds = Traffic(options.corpus), 60 * options.minutes / REPORTS
    writes = among_few(traffic)
    with trained_store(options) as environment:
        jmars(environment, "train", "--seed", 1)
        with jmars_server(environment) as server, ThreadPoolExecutor(2) as threads:
            print("seconds  version    reads  writes  read p99 ms  fold-in lag s  memory MB")
            started = time.perf_counter()
            for report in range(REPORTS):
                loads = [
                    threads.submit(under_load, server.port, messages, seconds, 4, rate)
                    for make, rate in [
                        (reads(traffic), READS_PER_SECOND),
                        (writes, WRITES_PER_SECOND),
                    ]
                    for messages in [[make() for _ in range(int(rate * seconds))]]
                ]
                if report in SWAPS:
                    Client(server.port).call("POST", f"/v1/admin/models/{SWAPS[report]}/activate")
                read, written = (load.result() for load in loads)  # raises if a request failed
                store = Client(server.port).call("GET", "/v1/admin/store")
                print(
                    f"{time.perf_counter() - started:7.0f}{store['model_version']:9}"
                    f"{len(read):9,}{len(written):8,}{1000 * np.percentile(read, 99):13.1f}"
                    f"{store['fold_in_lag_seconds']:15.2f}{private_megabytes(server):11.0f}",
                    flush=True,
                )
            jobs = Client(server.port).call("GET", "/v1/admin/jobs?kind=fold_in&limit=1000")["jobs"]
    if failed := [job["error"] for job in jobs if job["status"] == "failed"]:
        sys.exit(f"A fold-in failed: {failed[0]}")
    print("No request failed.")


if __name__ == "__main__":
    main()
