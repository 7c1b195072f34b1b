"""The rate limit of public keys, for each client address."""

from collections import OrderedDict
from ipaddress import IPv6Address, IPv6Network

BURST_SECONDS = 4
"""A client that has been quiet may send this many seconds' worth of requests at once."""

BYTES_PER_REQUEST = 10_000
"""A body counts as one more request for each so many bytes, as the work grows with it."""

MOST_CLIENTS = 100_000


class RateLimit:
    """A token bucket for each client, kept as the time at which it will be full again."""

    def __init__(self, per_second: float) -> None:
        self.per_second = per_second
        self._full_at: OrderedDict[str, float] = OrderedDict()  # the longest unseen first

    def admits(self, address: str, now: float) -> bool:
        """Say whether a request may pass, and count it if so."""
        admitted = self._full_at.get(_client(address), now) - now < BURST_SECONDS
        self.charge(address, now, requests=int(admitted))
        return admitted

    def charge(self, address: str, now: float, requests: int) -> None:
        """Count requests against a client."""
        if self.per_second:
            full_at = max(self._full_at.pop(client := _client(address), now), now)
            self._full_at[client] = full_at + requests / self.per_second
            if len(self._full_at) > MOST_CLIENTS:
                self._full_at.popitem(last=False)


def _client(address: str) -> str:
    """One IPv6 subscriber has a whole /64 of addresses to choose from."""
    if ":" not in address:
        return address
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
