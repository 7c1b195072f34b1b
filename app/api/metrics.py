"""Prometheus metrics. Requests are summed over a server's processes; the rest is read on demand."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Self

from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from sqlalchemy import Connection

from app.serving.view import View
from app.store import vitals
from app.store.jobs import QUEUES, UNFINISHED
from app.store.tables import now

_REQUESTS = Histogram(
    "jmars_request_duration_seconds",
    "Time taken to answer a request.",
    ["method", "route", "status"],
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)
_series = cache(_REQUESTS.labels)


def observe(method: str, route: str, status: int, seconds: float) -> None:
    """Count a request."""
    _series(method, route, status).observe(seconds)


@dataclass(frozen=True)
class Backlog:
    """What waits in the store."""

    jobs: Mapping[tuple[str, str], int]
    fold_in_lag: float

    @classmethod
    def read(cls, connection: Connection) -> Self:
        """Ask the store."""
        return cls(vitals.job_counts(connection), vitals.fold_in_lag(connection))


def exposition(view: View, backlog: Backlog | None) -> bytes:
    """Return every metric as text. There is no backlog while the database is out of reach."""
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_REQUESTS)
    registry.register(_Gauges(view, backlog))
    return generate_latest(registry)


class _Gauges(Collector):
    def __init__(self, view: View, backlog: Backlog | None) -> None:
        self._view, self._backlog = view, backlog

    def collect(self) -> Iterator[GaugeMetricFamily]:
        gauge, view, backlog = GaugeMetricFamily, self._view, self._backlog
        yield gauge("jmars_database_up", "Whether the database answers.", backlog is not None)
        yield gauge(
            "jmars_model_version", "The version that serves, or 0.", view.loaded_version or 0
        )
        if view.loaded:
            age = now() - view.loaded.stored.created_at
            yield gauge("jmars_model_age_seconds", "Time since its training.", age.total_seconds())
        if backlog:
            lag = backlog.fold_in_lag
            yield gauge("jmars_fold_in_lag_seconds", "Age of the oldest change not folded in.", lag)
            jobs = gauge("jmars_jobs", "Jobs that wait or run.", labels=["kind", "status"])
            for kind, status in product(QUEUES, UNFINISHED):
                jobs.add_metric([kind, status], backlog.jobs.get((kind, status), 0))
            yield jobs
