from datetime import UTC, datetime, timedelta
from ipaddress import ip_network
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.runtime.addresses import permitted
from agents.vendor.hosts import FIRST_REST, Host, retry_time

NOW = datetime(2027, 1, 1, tzinfo=UTC)
SECOND = timedelta(seconds=1)


@given(st.lists(st.integers(0, 3000)))
def test_turns_are_never_closer_than_the_pace(gaps):
    host = Host(requests_per_second=1)
    turns = [host.take_turn(NOW + timedelta(milliseconds=at)) for at in accumulate(gaps)]
    assert all(later - earlier >= SECOND for earlier, later in pairwise(turns))


def test_rests_double_until_the_shop_answers():
    host = Host(1)
    first = host.objected("forbidden", "403", None, NOW)
    assert host.objected("forbidden", "403", None, NOW) == first
    assert (
        host.objected("forbidden", "403", None, first.until).until == first.until + 2 * FIRST_REST
    )
    host.answered()
    later = NOW + timedelta(days=1)
    assert host.objected("forbidden", "403", None, later).until == later + FIRST_REST


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), ("Fri, 01 Jan 2027 00:01:00 GMT", 60), ("9" * 50, 30 * 86400), ("soon", None)],
)
def test_retry_after(header, seconds):
    assert retry_time(header, NOW) == (seconds and NOW + seconds * SECOND)


# These are judged as text. Nothing is connected to.
@pytest.mark.parametrize(
    "address",
    "127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1 fd00::1"  # noqa: SIM905
    " ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::a00:1".split(),
)
def test_private_addresses_in_any_spelling(address):
    assert not permitted(address, [])


def test_public_and_allowed_addresses():
    assert permitted("93.184.216.34", [])
    assert permitted("2606:2800:220:1::", [])
    assert permitted("::ffff:127.0.0.1", [ip_network("127.0.0.0/8")])
