"""Delivery at a door with several users: the paired phone as a channel, and the quota."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.privacy.delivery import ledger
from agents.privacy.delivery.dispatch import Dispatch
from agents.privacy.delivery.jobs import Outcome
from agents.privacy.delivery.lane import Lane
from agents.privacy.delivery.ledger import Channel
from agents.privacy.delivery.notes import Note, bundle
from agents.privacy.delivery.outlets import CHAT_CHARACTERS
from agents.privacy.people import quotas
from agents.runtime.settings import NetworkSettings
from behaviours.errors import Refused

if TYPE_CHECKING:
    from agents.privacy.people.phones import Phones
    from agents.runtime.agent import SocietyAgent

PHONE = "phone"
NOTICE_SECONDS = 5


@dataclass(frozen=True)
class PhoneOutlet:
    """It does not wait for presence: phones sleep, and their servers keep messages for them."""

    phones: "Phones"
    user: str

    def closed(self) -> str | None:
        return None if self.phones.line else "the owner to set up [phone]"

    async def send(self, notes: Sequence[Note]) -> Outcome:
        line, jid = self.phones.line, self.phones.jid_of(self.user)
        message = bundle(notes, CHAT_CHARACTERS)
        if line is None or jid is None:
            return Outcome(trouble="no phone is paired")
        if await line.hand_over(jid, message.body):
            return Outcome(message.notes)
        return Outcome(message.notes, line.trouble or "the XMPP server did not take the message")


class Channels(Dispatch):
    def __init__(self, agent: "SocietyAgent", network: NetworkSettings, phones: "Phones") -> None:
        super().__init__(agent, network)
        self._phones = phones
        self._adding = asyncio.Lock()

    async def add(self, user: str, url: str) -> Lane:
        url = url.lower() if url.lower() in (PHONE, ledger.CHAT) else url
        async with self._adding:
            lanes = {lane.channel.url: lane for lane in self.lanes(user)}
            if url in lanes:
                return lanes[url]
            quotas.check(await self._database.run(quotas.of, user), "channels", len(lanes) + 1)
            if url != PHONE:
                return await super().add(user, url)
            if self._phones.jid_of(user) is None:
                raise Refused("invalid", 'no phone is paired; say "pair"')
            return self._open(await self._database.run(ledger.add_channel, user, PHONE, "Phone"))

    async def notify(self, user: str, note: Note) -> None:
        """One try on each channel, whatever the schedule says."""
        with suppress(TimeoutError):
            async with asyncio.timeout(NOTICE_SECONDS):
                await asyncio.gather(*(lane.outlet.send([note]) for lane in self.lanes(user)))

    async def dismiss(self, user: str) -> None:
        for lane in self.lanes(user):
            await self.remove(lane)
        self._chats.pop(user, None)

    def _open(self, channel: Channel) -> Lane:
        lane = super()._open(channel)
        if channel.url == PHONE:
            lane.outlet = PhoneOutlet(self._phones, channel.user)
        return lane
