"""Measure how soon a write shows on another process, at rest and while a training runs.

    uv run --group peers python benchmarks/freshness.py CORPUS [--postgres URL --redis URL]

Each time runs from the write's acknowledgement by one server until a second one shows it.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np
from service import jmars_server, parser, trained_store
from traffic import Traffic
from wire import Client, seconds_until, segment

TARGETS = {"seen": 1, "folded in": 2, "hidden": 1, "erased": 1}
_newcomers = (f"newcomer-{number}" for number in count())


def delays(writer: Client, reader: Client, traffic: Traffic) -> Iterator[tuple[str, float]]:
    """Make one write of each kind, and yield how long each took to show."""
    user, review = next(_newcomers), traffic.review()
    item = f"/v1/items/{segment(review['item_id'])}"

    def offered(client: Client, user_id: str | None) -> bool:
        asked = {"user_id": user_id, "candidates": [review["item_id"]]}
        return bool(client.call("POST", "/v1/recommendations", asked)["items"])

    def known(client: Client) -> bool:
        return bool(client.call("GET", f"{item}/explanation?user_id={user}")["source"] == "user")

    writer.call("POST", "/v1/reviews", {"reviews": [review | {"user_id": user, "review_id": user}]})
    acknowledged = time.perf_counter()
    assert not offered(writer, user), "a write must hold at once on the process that took it"
    seconds_until(lambda: not offered(reader, user))
    yield "seen", time.perf_counter() - acknowledged
    seconds_until(lambda: known(reader) and reader.call("GET", f"/v1/reviews/{user}")["folded_in"])
    yield "folded in", time.perf_counter() - acknowledged

    writer.call("PUT", item, {"hidden": True})
    assert not offered(writer, None)
    yield "hidden", seconds_until(lambda: not offered(reader, None))
    writer.call("PUT", item, {"hidden": False})
    seconds_until(lambda: offered(reader, None))

    writer.call("DELETE", f"/v1/users/{user}")
    assert not known(writer)
    yield "erased", seconds_until(lambda: not known(reader))


def show(title: str, measured: list[tuple[str, float]]) -> None:
    by_kind = defaultdict(list)
    for kind, seconds in measured:
        by_kind[kind].append(seconds)
    print(title)
    for kind, each in by_kind.items():
        verdict = "met" if max(each) <= TARGETS[kind] else "MISSED"
        figures = f"median {np.median(each):.2f} s, worst {max(each):.2f} s of {len(each)}"
        print(f"  {kind:<10} {figures}; {TARGETS[kind]} s {verdict}", flush=True)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--writes", type=int, default=30, help="of each kind, at rest")
    options = arguments.parse_args()
    traffic = Traffic(options.corpus)
    with (
        trained_store(options) as environment,
        jmars_server(environment) as first,
        jmars_server(environment) as second,
    ):
        writer, reader = Client(first.port), Client(second.port)
        list(delays(writer, reader, traffic))  # until the workers have started
        rounds = range(options.writes)
        show("At rest", [each for _ in rounds for each in delays(writer, reader, traffic)])

        job = f"/v1/admin/jobs/{writer.call('POST', '/v1/admin/trainings')['job_id']}"
        measured: list[tuple[str, float]] = []
        while writer.call("GET", job)["status"] in ("queued", "running"):
            measured += delays(writer, reader, traffic)
        show("While a model is trained and swapped in", measured)


if __name__ == "__main__":
    main()
