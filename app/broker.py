"""Tells Celery workers that a job row is waiting. A message holds nothing but the row's id."""

import logging
import socket
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from app.settings import Settings

TASK = "jmars.run_job"

# By default a worker would wait two hours on a server that has vanished from the network.
_KEEPALIVE = {socket.TCP_KEEPIDLE: 10, socket.TCP_KEEPINTVL: 2} if sys.platform == "linux" else {}

log = logging.getLogger(__name__)


def celery_app(settings: Settings) -> Any:
    """Configure Celery, for those who send and those who work."""
    from celery import Celery  # slow to import, and embedded mode never needs it

    app = Celery("jmars", broker=settings.redis_url, set_as_current=False)
    app.conf.update(
        broker_transport_options={
            # Otherwise an acknowledgement is a write to Redis. When one fails, Celery never frees
            # the prefetch slot, and the worker takes no message again.
            "ack_emulation": False,
            "global_keyprefix": settings.redis_prefix,
            "socket_connect_timeout": 2,
            "socket_keepalive": True,
            "socket_keepalive_options": _KEEPALIVE,
            "socket_timeout": 5,
        },
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_enable_remote_control=False,
        task_ignore_result=True,
        task_publish_retry=False,
    )
    return app


class Broker:
    """Sends each job to its queue. Workers find by themselves those that do not get there."""

    def __init__(self, settings: Settings) -> None:
        self._celery = celery_app(settings)
        self._sender = ThreadPoolExecutor(1, "broker")

    def announce(self, queue_by_job: Mapping[int, str]) -> None:
        """Send in the background, so that no write waits for Redis or fails with it."""
        self._sender.submit(self.send, queue_by_job)

    def send(self, queue_by_job: Mapping[int, str]) -> None:
        """Send now, and try only once."""
        try:
            with self._celery.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
                for job_id, queue in queue_by_job.items():
                    self._celery.send_task(TASK, (job_id,), queue=queue, connection=connection)
        except Exception as error:
            log.warning("Jobs wait until Redis is back: %s", error)

    def close(self) -> None:
        """Finish sending."""
        self._sender.shutdown()
