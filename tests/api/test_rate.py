import pytest

from app.api import rate
from app.api.rate import RateLimit


def admitted(limit, address, now, tries=100):
    return sum(limit.admits(address, now) for _ in range(tries))


def test_burst_is_followed_by_the_steady_rate():
    limit = RateLimit(per_second=8)
    assert [admitted(limit, "192.0.2.1", now) for now in (0, 1, 1.5, 100)] == [32, 8, 4, 32]


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("192.0.2.1", "192.0.2.2", False),
        ("2001:db8::1", "2001:db8::2", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("not:an:address", "192.0.2.1", False),
    ],
)
def test_each_subscriber_has_a_bucket(first, second, shared):
    limit = RateLimit(per_second=1)
    admitted(limit, first, 0)
    assert limit.admits(second, 0) != shared


def test_only_so_many_clients_are_remembered(monkeypatch):
    monkeypatch.setattr(rate, "MOST_CLIENTS", 2)
    limit = RateLimit(per_second=1)
    assert [admitted(limit, address, 0) for address in "abacba"] == [4, 4, 0, 4, 4, 4]
