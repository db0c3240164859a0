"""A person at a chat client."""

import asyncio
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self
from xml.etree.ElementTree import Element

from agents.runtime.link import Link, Server
from agents.runtime.xmltext import attribute, text
from ontology.roles import name_of

PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Heard:
    sender: str
    text: str


class Person:
    """`account` is the `xmpp` part of access.json."""

    def __init__(self, account: Mapping[str, Any]) -> None:
        name, _, self.domain = account["jid"].partition("@")
        tls = ssl.create_default_context(cafile=account["certificate"])
        server = Server(account["host"], account["port"], self.domain, tls)
        self.link = Link(server, name, account["password"], self._take, resource="client")
        # Answers come to this client's own address; what nobody asked for comes to the account.
        self.answers: asyncio.Queue[Heard] = asyncio.Queue()
        self.news: asyncio.Queue[Heard] = asyncio.Queue()
        self.presences: asyncio.Queue[Heard] = asyncio.Queue()

    async def __aenter__(self) -> Self:
        await self.link.log_in()
        self.link.write(b"<presence/>")
        await self.link.round_trip()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.link.log_out()

    def tell(self, line: str, to: str = "privacy") -> None:
        heading = f'type="chat" to={attribute(f"{to}@{self.domain}")}'
        self.link.write(f"<message {heading}><body>{text(line)}</body></message>".encode())

    async def ask(self, line: str, to: str = "privacy") -> str:
        self.tell(line, to)
        return (await asyncio.wait_for(self.answers.get(), PATIENCE_SECONDS)).text

    def _take(self, stanza: Element) -> bool:
        sender = name_of(stanza.get("from", ""))
        if stanza.tag == "{jabber:client}presence":
            status = stanza.get("type") or stanza.findtext("{jabber:client}status") or ""
            self.presences.put_nowait(Heard(sender, status))
        elif stanza.tag != "{jabber:client}message":
            return False
        elif stanza.get("type") == "error":
            self.answers.put_nowait(Heard(sender, "(not delivered: no such agent is running)"))
        elif body := stanza.findtext("{jabber:client}body"):
            queue = self.answers if "/" in stanza.get("to", "") else self.news
            queue.put_nowait(Heard(sender, body))
        return True
