"""Keeps an agent's entry in the directory, and finds the entries of others."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from behaviours.errors import Failed, Setback
from behaviours.periodic import Periodic
from behaviours.request import query, request
from behaviours.switchboard import Switchboard
from ontology.content import Done
from ontology.management import Deregister, Entries, Entry, Lookup, Modify, Register, Service
from ontology.roles import Role

LEASE = timedelta(minutes=10)


class Registration(Periodic):
    """Renews the lease at half-life. `wake` publishes a changed service at once."""

    def __init__(self, service: Callable[[], Service]) -> None:
        super().__init__("directory lease", LEASE / 2, self._renew)
        self._service = service
        self._registered = False

    async def withdraw(self) -> None:
        entry = Entry(name=self.board.address)
        with suppress(Setback):  # the lease will run out instead
            await request(self.board, Role.DIRECTORY, Deregister(entry=entry), Done, LEASE / 300)

    async def _renew(self) -> datetime:
        entry = Entry(name=self.board.address, services=(self._service(),), lease_time=LEASE)
        try:
            granted = await self._submit(entry)
        except Failed as failure:
            if failure.reason.code not in ("already-registered", "not-registered"):
                raise
            self._registered = not self._registered
            granted = await self._submit(entry)
        self._registered = True
        return self.board.clock.now() + (granted.lease_time or LEASE) / 2

    async def _submit(self, entry: Entry) -> Entry:
        action = Modify(entry=entry) if self._registered else Register(entry=entry)
        return await request(self.board, Role.DIRECTORY, action, Entry)


def all_offering(service_type: str) -> Lookup:
    return Lookup(template=Entry(services=(Service(type=service_type),)), max_results=-1)


async def providers(board: Switchboard, service_type: str) -> dict[str, Service]:
    """The address of each agent that offers this type of service, with its description."""
    found = await query(board, Role.DIRECTORY, all_offering(service_type), Entries)
    return {
        entry.name: service
        for entry in found.entries
        for service in entry.services
        if entry.name and service.type == service_type
    }
