"""Who is who on the outside server: pairing, and the chat of those who are paired."""

from datetime import timedelta
from typing import TYPE_CHECKING

from cachetools import TTLCache

from agents.privacy.doors.chat import sentence
from agents.privacy.people import store
from agents.privacy.people.channels import PHONE
from agents.privacy.people.pairing import GUESSES_EACH, LIFETIME, Codes, code_in
from agents.privacy.people.phone import OutsideAccount, Phone
from agents.runtime.chat import Chats
from behaviours.errors import Refused, Setback

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent

MAX_STRANGERS = 1000
HINT = 'To talk to me here, say "pair" to Shopfolk where you are logged in, and send me the code.'


class Phones:
    def __init__(self, agent: "PrivacyAgent", account: OutsideAccount | None) -> None:
        self.codes = Codes()
        self.line: Phone | None = None
        if account:
            self.line = agent.add(Phone(account, self._on_line, self._on_presence))
            self._chats = agent.add(Chats(self._answer, self.line.say))
        self._agent = agent
        # How often each has been answered, so that two robots do not talk for ever.
        self._strangers: TTLCache[str, int] = TTLCache(
            MAX_STRANGERS, LIFETIME.total_seconds(), lambda: agent.clock.now().timestamp()
        )

    def jid_of(self, user: str) -> str | None:
        paired = self._agent.roll.by_phone
        return next((jid for jid, holder in paired.items() if holder.name == user), None)

    def say(self, user: str, message: str) -> None:
        if self.line and (jid := self.jid_of(user)):
            self.line.say(jid, message)

    async def unpair(self, user: str) -> None:
        self.codes.withdraw(user)
        self._part_from(user)
        await self._agent.database.run(store.unpair, user)
        await self._agent.reload_users()
        for lane in self._agent.delivery.lanes(user):
            if lane.channel.url == PHONE:
                await self._agent.delivery.remove(lane)

    def _part_from(self, user: str) -> None:
        if self.line and (jid := self.jid_of(user)):
            self.line.send_presence(jid, "unsubscribe", "unsubscribed")

    def _on_line(self, sender: str, client: str, line: str) -> None:
        if sender not in self._agent.roll.by_phone:
            answered = self._strangers.get(sender, 0)
            if answered > 2 * GUESSES_EACH or (
                not answered and len(self._strangers) >= MAX_STRANGERS
            ):
                return
            self._strangers[sender] = answered + 1
        self._chats.take(sender, client, line)

    def _on_presence(self, sender: str, kind: str) -> None:
        if self.line and (user := self._agent.roll.by_phone.get(sender)):
            if kind == "subscribe":
                self.line.send_presence(sender, "subscribed", "subscribe")
            for lane in self._agent.delivery.lanes(user.name):
                if lane.channel.url == PHONE:
                    lane.hurry(timedelta(0))

    async def _answer(self, sender: str, line: str) -> str:
        if user := self._agent.roll.by_phone.get(sender):
            return await self._agent.converse(user, line)
        if (code := code_in(line)) is None:
            return HINT
        try:
            name = self.codes.redeem(sender, code, self._agent.clock.now())
        except Setback as setback:
            return sentence(setback.reason.text)
        return await self._pair(name, sender)

    async def _pair(self, user: str, jid: str) -> str:
        assert self.line
        self._part_from(user)
        await self._agent.database.run(store.pair, user, jid)
        await self._agent.reload_users()
        self.line.send_presence(jid, "subscribed", "subscribe")
        try:
            await self._agent.delivery.add(user, PHONE)
        except Refused as refusal:
            return f"Paired with {user}, but alerts will not come here: {refusal.reason.text}."
        return f'Paired with {user}. Your alerts will come here too. Say "help".'
