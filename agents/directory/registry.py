"""The directory's entries and the rules of FIPA agent management (SC00023) over them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import BaseModel

from behaviours.errors import Failed, Refused
from ontology.management import Entry, Lookup

LONGEST_LEASE = timedelta(hours=1)


@dataclass(frozen=True)
class Lease:
    name: str
    entry: Entry
    expires: datetime


class Registry:
    def __init__(self, leases: Iterable[Lease] = ()) -> None:
        self.leases = {lease.name: lease for lease in leases}

    def register(self, entry: Entry, sender: str, now: datetime) -> Lease:
        if self._holds(_own_name(entry, sender), now):
            raise Failed("already-registered", "that name is registered already")
        return self._grant(sender, entry, now)

    def modify(self, entry: Entry, sender: str, now: datetime) -> Lease:
        self._check_registered(entry, sender, now)
        return self._grant(sender, entry, now)

    def deregister(self, entry: Entry, sender: str, now: datetime) -> None:
        self._check_registered(entry, sender, now)
        del self.leases[sender]

    def search(self, lookup: Lookup, now: datetime) -> tuple[Entry, ...]:
        found = [
            lease.entry
            for _, lease in sorted(self.leases.items())
            if lease.expires > now and matches(lookup.template, lease.entry)
        ]
        return tuple(found if lookup.max_results < 0 else found[: lookup.max_results])

    def expire(self, now: datetime) -> list[str]:
        expired = [name for name in self.leases if not self._holds(name, now)]
        for name in expired:
            del self.leases[name]
        return expired

    def _holds(self, name: str, now: datetime) -> bool:
        return name in self.leases and self.leases[name].expires > now

    def _check_registered(self, entry: Entry, sender: str, now: datetime) -> None:
        if not self._holds(_own_name(entry, sender), now):
            raise Failed("not-registered", "that name is not registered")

    def _grant(self, name: str, entry: Entry, now: datetime) -> Lease:
        granted = min(entry.lease_time or LONGEST_LEASE, LONGEST_LEASE)
        entry = entry.model_copy(update={"lease_time": granted})
        self.leases[name] = Lease(name, entry, now + granted)
        return self.leases[name]


def _own_name(entry: Entry, sender: str) -> str:
    if entry.name is None:
        raise Refused("missing-parameter", "an entry needs a name")
    if entry.name != sender:
        raise Refused("unauthorised", "an agent may change only its own entry")
    return sender


def matches(template: object, value: object) -> bool:
    """Whether `value` has all that `template` states."""
    match template, value:
        case None, _:
            return True
        case BaseModel() as model, BaseModel():
            return matches(vars(model), vars(value))
        case dict() as wanted, dict() as given:
            return all(matches(part, given.get(key)) for key, part in wanted.items())
        case tuple() as parts, tuple() as items:
            return all(any(matches(part, item) for item in items) for part in parts)
    return template == value
