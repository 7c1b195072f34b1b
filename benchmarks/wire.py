"""An HTTP client for loopback that costs far less than the answers it times."""

import json
import secrets
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from httptools import HttpResponseParser

KEY = secrets.token_urlsafe(32)
TIMEOUT_SECONDS = 300


class RefusedError(Exception):
    """The server answered with an error."""


def segment(an_id: object) -> str:
    """Return an id as a part of a URL."""
    return quote(str(an_id), safe="")


def request(method: str, path: str, body: object = None) -> bytes:
    """Return a request as it goes over the wire. A body is JSON, unless it is bytes."""
    content = (
        b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
    )
    head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {KEY}\r\n"
    if content:
        head += f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n"
    return f"{head}\r\n".encode() + content


class Client:
    """One connection, kept open for as long as the server allows."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._socket: socket.socket | None = None

    def send(self, message: bytes) -> bytes:
        """Return the body of a successful answer."""
        if self._socket is None:
            self._socket = socket.create_connection(("127.0.0.1", self._port), TIMEOUT_SECONDS)
        self._socket.sendall(message)
        self._chunks: list[bytes] = []
        self._complete, self._parser = False, HttpResponseParser(self)
        while not self._complete:
            if not (data := self._socket.recv(1 << 18)):
                raise ConnectionError("The server hung up.")
            self._parser.feed_data(data)
        if not self._keep_alive:
            self._socket.close()
            self._socket = None
        if (status := self._parser.get_status_code()) >= 300:
            raise RefusedError(status, b"".join(self._chunks)[:300])
        return b"".join(self._chunks)

    def call(self, method: str, path: str, body: object = None) -> Any:
        """Return an answer's JSON."""
        return json.loads(self.send(request(method, path, body)) or "null")

    def answers(self, path: str) -> bool:
        """Say whether a GET succeeds."""
        with suppress(ConnectionError, RefusedError):
            self.send(request("GET", path))
            return True
        return False

    def seconds(self, message: bytes) -> float:
        """Time one request."""
        started = time.perf_counter()
        self.send(message)
        return time.perf_counter() - started

    def on_body(self, chunk: bytes) -> None:
        self._chunks.append(chunk)

    def on_message_complete(self) -> None:
        self._complete, self._keep_alive = True, self._parser.should_keep_alive()


def seconds_until(holds: Callable[[], object], patience: float = TIMEOUT_SECONDS) -> float:
    """Ask again and again, and return how long it took for something to hold."""
    started = time.perf_counter()
    while not holds():
        if time.perf_counter() - started > patience:
            raise TimeoutError(f"It did not hold within {patience} s.")
        time.sleep(0.01)
    return time.perf_counter() - started


def under_load(
    port: int, messages: Iterable[bytes], seconds: float, connections: int, rate: float = 0
) -> list[float]:
    """Send for a fixed time, flat out or at a rate, and return each request's latency.

    At a rate, latency counts from when a request was due, so a stall shows in all that it delays.
    """
    turns: Iterator[tuple[int, bytes]] = enumerate(messages)
    start = time.perf_counter()

    def keep_sending(client: Client) -> list[float]:
        latencies = []
        for turn, message in turns:
            due = start + turn / rate if rate else time.perf_counter()
            if max(due, time.perf_counter()) - start > seconds:
                break
            if (early := due - time.perf_counter()) > 0:
                time.sleep(early)
                due = time.perf_counter()  # oversleeping is this client's doing
            client.send(message)
            latencies.append(time.perf_counter() - due)
        return latencies

    with ThreadPoolExecutor(connections) as threads:
        each = threads.map(keep_sending, [Client(port) for _ in range(connections)])
        return [latency for latencies in each for latency in latencies]
