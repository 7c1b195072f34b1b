"""Time every route, then those that a very busy user or item could slow down.

    uv run --group peers python benchmarks/routes.py CORPUS [--postgres URL] [--keep FOLDER]

Run it on a small corpus and a large one, with and without --postgres. The slowest come first.
"""

import time
from collections.abc import Callable, Iterator

import numpy as np
from service import jmars_server, parser, trained_store
from traffic import Traffic
from wire import Client, request, seconds_until, segment

REPEATS = 20
BUSY_USER, BUSY_ITEM = 5_000, 50_000
BATCH = 1_000

Case = tuple[str, Callable[[int], bytes]]


def plain(method: str, path: str, body: object = None) -> Case:
    """Return a case whose request differs only where its path holds `{}`."""
    return f"{method} {path}", lambda turn: request(method, path.format(turn), body)


def reading(traffic: Traffic) -> Iterator[Case]:
    def of_item(route: str) -> Case:
        path = f"/v1/items/{{}}{route}"
        return f"GET {path}", lambda _: request("GET", path.format(segment(traffic.item())))

    def of_user(path: str) -> Case:
        return f"GET {path}", lambda _: request("GET", path.format(segment(traffic.user())))

    yield from map(of_item, ["", "/aspects", "/similar", "/explanation"])
    yield from map(
        of_user, ["/v1/users/{}/profile", "/v1/users?query={}", "/v1/reviews?user_id={}"]
    )
    yield of_user("/v1/users/{}/recommendations")
    yield of_user("/v1/users/{}/recommendations?include=explanation")
    yield of_user("/v1/users/{}/recommendations?limit=1000")
    yield (
        "GET /v1/items?query=",
        lambda _: request("GET", f"/v1/items?query={segment(traffic.words(2))}"),
    )
    yield "POST /v1/recommendations", lambda _: traffic.visitor()
    yield "POST /v1/predictions, 1,000", lambda _: traffic.predictions()
    yield "POST /v1/analysis", lambda _: traffic.analysis()
    yield plain("POST", f"/v1/items/{segment(traffic.item())}/explanation", {"query": "good"})
    for path in ("model", "aspects", "items", "users", "reviews"):
        yield plain("GET", f"/v1/{path}")
    for path in (
        "store",
        "models",
        "jobs",
        "jobs/1",
        "aspects",
        "aspects/starter-sets",
        "anomalies",
    ):
        yield plain("GET", f"/v1/admin/{path}")
    for path in ("/metrics", "/health/live", "/health/ready", "/openapi.json"):
        yield plain("GET", path)


def writing(traffic: Traffic, scale: object) -> Iterator[Case]:
    def erase(_: int) -> bytes:
        return request("DELETE", f"/v1/users/{segment(traffic.users.pop())}")

    def many_items(turn: int) -> bytes:
        items = [{"item_id": f"listed-{n}", "title": f"Title {turn}"} for n in range(100)]
        return request("PUT", "/v1/items", {"items": items})

    rows = "".join(f"uploaded-{n},{traffic.review()['rating']}\n" for n in range(BATCH))
    yield "POST /v1/reviews", lambda turn: traffic.new_review(f"new-{turn}")
    yield plain("GET", "/v1/reviews/new-{}")
    yield plain("DELETE", "/v1/reviews/new-{}")
    yield plain("PUT", "/v1/items/new-{}", {"title": "New"})
    yield plain("DELETE", "/v1/items/new-{}")
    yield "PUT /v1/items, 100", many_items
    yield plain("PUT", "/v1/admin/aspects", {})
    yield plain("PUT", "/v1/admin/scale", scale)
    yield plain("POST", "/v1/admin/models/1/activate")
    yield plain("DELETE", "/v1/admin/pin")
    yield plain("POST", "/v1/admin/imports?dry_run=true", f"item_id,rating\n{rows}".encode())
    yield "DELETE /v1/users/{}", erase


def timed(client: Client, cases: Iterator[Case], repeats: int = REPEATS) -> dict[str, list[float]]:
    return {name: [client.seconds(make(turn)) for turn in range(repeats)] for name, make in cases}


def settle(client: Client) -> float:
    """Wait for the fold-in jobs to end."""

    def idle() -> bool:
        jobs = client.call("GET", "/v1/admin/jobs?kind=fold_in&limit=3")["jobs"]
        return all(job["status"] not in ("queued", "running") for job in jobs)

    return seconds_until(idle, 1800)


def time_jobs(client: Client) -> dict[str, list[float]]:
    """Start a training and an import, and cancel each."""
    times = {}
    for path, body in (("trainings", None), ("imports", b"item_id,rating\nuploaded,1\n")):
        started = time.perf_counter()
        job_id = client.call("POST", f"/v1/admin/{path}", body)["job_id"]
        times[f"POST /v1/admin/{path}"] = [time.perf_counter() - started]
        if path == "trainings":
            cancel = request("POST", f"/v1/admin/jobs/{job_id}/cancel")
            times["POST /v1/admin/jobs/{}/cancel"] = [client.seconds(cancel)]
    return times


def time_busy(client: Client, traffic: Traffic) -> dict[str, list[float]]:
    """Give one user and one item very many reviews, and time what touches them."""
    items = traffic.random.sample(traffic.items, min(BUSY_USER, len(traffic.items)))
    reviews = [{"user_id": "busy", "item_id": items[n % len(items)]} for n in range(BUSY_USER)]
    reviews += [{"item_id": "busy"}] * BUSY_ITEM
    batches = [reviews[start : start + BATCH] for start in range(0, len(reviews), BATCH)]
    posts = (
        request("POST", "/v1/reviews", {"reviews": [traffic.review() | each for each in batch]})
        for batch in batches
    )
    times = {"POST /v1/reviews, 1,000": list(map(client.seconds, posts))}
    times["fold-in of all those"] = [settle(client)]
    for field in ("user_id", "item_id"):
        client.call("POST", "/v1/reviews", {"reviews": [traffic.review() | {field: "busy"}]})
        times[f"fold-in of one more by the busy {field[:4]}"] = [settle(client)]
    paths = [f"/v1/users/busy/{route}" for route in ("recommendations", "profile")]
    paths += [f"/v1/items/busy/{route}" for route in ("explanation?user_id=busy", "similar")]
    paths += [f"/v1/reviews?{field}=busy" for field in ("user_id", "item_id")]
    times |= timed(client, (plain("GET", path) for path in paths))
    return times | timed(client, (plain("DELETE", f"/v1/{x}/busy") for x in ("items", "users")), 1)


def show(title: str, times: dict[str, list[float]]) -> None:
    print(f"\n{title:<60}median ms   worst ms")
    for name, seconds in sorted(times.items(), key=lambda each: -np.median(each[1])):
        print(f"{name:<60}{1000 * np.median(seconds):9.1f}{1000 * max(seconds):11.1f}", flush=True)


def main() -> None:
    options = parser(__doc__).parse_args()
    traffic = Traffic(options.corpus)
    with trained_store(options) as environment, jmars_server(environment) as server:
        client = Client(server.port)
        client.send(traffic.new_review())
        settle(client)  # the workers have started
        show("Reading", timed(client, reading(traffic)))
        show("A user with 5,000 reviews, an item with 50,000", time_busy(client, traffic))
        writes = timed(client, writing(traffic, client.call("GET", "/v1/model")["scale"]))
        show("Writing", writes | time_jobs(client))


if __name__ == "__main__":
    main()
