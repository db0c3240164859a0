from datetime import UTC, datetime, timedelta

import pytest

from agents.directory.registry import LONGEST_LEASE, Registry
from behaviours.errors import Failed, Refused
from ontology.management import Entry, Lookup, Service

NOW = datetime(2027, 1, 1, tzinfo=UTC)


@pytest.fixture
def registry():
    registry = Registry()
    for name, kind in (("a", "store"), ("b", "auction")):
        service = Service(type="shop", protocols=("p", "q"), properties={"kind": kind})
        registry.register(Entry(name=name, services=(service,)), name, NOW)
    return registry


@pytest.mark.parametrize(
    ("action", "name", "sender", "error", "code"),
    [
        ("register", "a", "a", Failed, "already-registered"),
        ("register", None, "c", Refused, "missing-parameter"),
        ("modify", "c", "c", Failed, "not-registered"),
        ("deregister", "c", "c", Failed, "not-registered"),
        ("modify", "a", "b", Refused, "unauthorised"),
        ("deregister", "a", "b", Refused, "unauthorised"),
    ],
)
def test_the_rules_of_sc00023(registry, action, name, sender, error, code):
    with pytest.raises(error) as raised:
        getattr(registry, action)(Entry(name=name), sender, NOW)
    assert raised.value.reason.code == code


def test_search(registry):
    def names(now=NOW, max_results=-1, **service):
        lookup = Lookup(template=Entry(services=(Service(**service),)), max_results=max_results)
        return "".join(entry.name for entry in registry.search(lookup, now))

    assert names(type="shop", protocols=("q",)) == "ab"
    assert names(properties={"kind": "auction"}) == "b"
    assert names(protocols=("p", "r")) == ""
    assert names(now=NOW + LONGEST_LEASE) == ""
    assert len(registry.search(Lookup(template=Entry()), NOW)) == 1


def test_a_lease_may_be_shorter_than_asked(registry):
    lease = registry.modify(Entry(name="a", lease_time=timedelta(days=9)), "a", NOW)
    assert lease.entry.lease_time == LONGEST_LEASE
