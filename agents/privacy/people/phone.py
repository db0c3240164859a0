"""The chat door's second connection, to an ordinary account on an outside server.

Only the text of chat messages is taken from it, so nobody there can speak as an agent.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from agents.runtime.agent import MAX_CHAT_CHARACTERS
from agents.runtime.link import CannotLogIn, Link, Server
from agents.runtime.xmltext import attribute, text
from behaviours.errors import Setback
from behaviours.supervised import Supervised

REDIAL_SECONDS = (0.5, 300.0)  # somebody else's server is not to be hammered
log = logging.getLogger("shopfolk.privacy")


@dataclass(frozen=True)
class OutsideAccount:
    server: Server
    name: str
    password: str = field(repr=False)

    @property
    def address(self) -> str:
        return f"{self.name}@{self.server.domain}"


class Phone(Supervised):
    def __init__(
        self,
        account: OutsideAccount,
        on_line: Callable[[str, str, str], None],
        on_presence: Callable[[str, str], None],
    ) -> None:
        super().__init__("phone")
        self.address = account.address
        self.trouble: str | None = "it is still logging in"
        self._account = account
        self._on_line = on_line
        self._on_presence = on_presence
        self._link: Link | None = None
        self._bounced: dict[str, bool] = {}
        self._pause_seconds = REDIAL_SECONDS[0]

    def describe(self) -> str:
        return self.trouble or "connected"

    async def run(self) -> None:
        account = self._account
        link = self._link = Link(account.server, account.name, account.password, self._take)
        try:
            await link.log_in()
            # A server passes subscription requests only to those who have asked for the roster.
            self._emit('<iq type="get" id="roster"><query xmlns="jabber:iq:roster"/></iq>')
            self._emit("<presence/>")
            await link.round_trip()
            self.trouble, self._pause_seconds = None, REDIAL_SECONDS[0]
            await link.until_lost()
            self.trouble = "the connection was lost"
        except CannotLogIn as error:
            trouble = str(error).replace("[xmpp]", "[phone]")
            trouble = trouble.replace(f"at :{account.server.port}", f"of {account.server.domain}")
            if trouble != self.trouble:
                log.warning("[phone] %s", trouble)
            self.trouble = trouble
        finally:
            link.drop()
        await asyncio.sleep(self._pause_seconds)
        self._pause_seconds = min(self._pause_seconds * 2, REDIAL_SECONDS[1])

    def say(self, person: str, message: str, label: str = "chat") -> None:
        heading = f'type="chat" id="{label}" to={attribute(person)}'
        for start in range(0, len(message), MAX_CHAT_CHARACTERS):
            body = text(message[start : start + MAX_CHAT_CHARACTERS])
            unstyled = '<unstyled xmlns="urn:xmpp:styling:0"/>'
            self._emit(f"<message {heading}><body>{body}</body>{unstyled}</message>")

    def send_presence(self, person: str, *kinds: str) -> None:
        for kind in kinds:
            self._emit(f'<presence type="{kind}" to={attribute(person)}/>')

    async def hand_over(self, person: str, message: str) -> bool:
        """Whether the server took it. Its own bounce is back before its answer to a ping."""
        link, label = self._link, secrets.token_hex(8)
        if link is None or not link.is_up:
            return False
        self._bounced[label] = False
        try:
            self.say(person, message, label)
            await link.round_trip()
            return link.is_up and not self._bounced[label]
        finally:
            del self._bounced[label]

    def _emit(self, stanza: str) -> None:
        if self._link:
            with suppress(Setback):
                self._link.write(stanza.encode())

    def _take(self, stanza: Element) -> bool:
        client, kind = stanza.get("from", ""), stanza.get("type")
        sender = client.partition("/")[0].lower()
        is_person = "@" in sender and sender != self.address
        match stanza.tag:
            case "{jabber:client}message" if kind == "error":
                if (label := stanza.get("id", "")) in self._bounced:
                    self._bounced[label] = True
            case "{jabber:client}message":
                line = stanza.findtext("{jabber:client}body") or ""
                if is_person and kind in (None, "chat", "normal") and line.strip():
                    self._on_line(sender, client, line)
            case "{jabber:client}presence":
                if is_person:
                    self._on_presence(sender, kind or "available")
            case _:
                return is_person  # logging in and pings are left to slixmpp
        return True
