"""One client's connection: STARTTLS, SASL PLAIN and resource binding (RFC 6120)."""

import asyncio
import base64
import secrets
import ssl
from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element

from agents.runtime.xmltext import attribute, text
from agents.society.xmpp.stream import CLIENT, STREAMS, StreamError, StreamParser

TLS = "urn:ietf:params:xml:ns:xmpp-tls"
SASL = "urn:ietf:params:xml:ns:xmpp-sasl"
BIND = "urn:ietf:params:xml:ns:xmpp-bind"
SESSION = "urn:ietf:params:xml:ns:xmpp-session"
MAX_UNREAD_BYTES = 64 * 2**20
MAX_LOGIN_ATTEMPTS = 3


class Session:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, domain: str
    ) -> None:
        self.bare = ""
        self.full = ""
        self.presence: Element | None = None  # the latest one, while available
        self.greeted: set[str] = set()  # the accounts to tell when it leaves
        self.wants_roster = False
        self.has_account: Callable[[], bool] = lambda: False
        self._reader = reader
        self._writer = writer
        self._domain = domain
        self._parser = StreamParser()

    async def log_in(self, tls: ssl.SSLContext, accepts: Callable[[str, str], bool]) -> None:
        await self._open(f'<starttls xmlns="{TLS}"><required/></starttls>')
        if (await self.receive()).tag != f"{{{TLS}}}starttls":
            raise StreamError("policy-violation")
        self.send(f'<proceed xmlns="{TLS}"/>')
        await self._writer.start_tls(tls)
        await self._open(f'<mechanisms xmlns="{SASL}"><mechanism>PLAIN</mechanism></mechanisms>')
        self.bare = f"{await self._authenticate(accepts)}@{self._domain}"
        await self._open(f'<bind xmlns="{BIND}"/><session xmlns="{SESSION}"><optional/></session>')
        await self._bind()

    async def receive(self) -> Element:
        while not self._parser.ready:
            if not (data := await self._reader.read(2**18)):
                raise EOFError
            self._parser.feed(data)
        if (element := self._parser.ready.popleft()) is None:
            raise EOFError
        return element

    def send(self, xml: str) -> None:
        transport = self._writer.transport
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            transport.abort()  # a client that stops reading must not fill the memory
        else:
            transport.write(xml.encode())

    def close(self, condition: str | None = None) -> None:
        if condition:
            namespace = "urn:ietf:params:xml:ns:xmpp-streams"
            self.send(f'<stream:error><{condition} xmlns="{namespace}"/></stream:error>')
        self.send("</stream:stream>")
        self._writer.close()

    async def _open(self, features: str) -> None:
        self._parser = StreamParser()  # each restart begins a new document
        header = await self.receive()
        self.send(
            f'<?xml version="1.0"?><stream:stream xmlns="{CLIENT}" xmlns:stream="{STREAMS}"'
            f' from={attribute(self._domain)} id="{secrets.token_hex(8)}" version="1.0">'
        )
        if header.tag != f"{{{STREAMS}}}stream":
            raise StreamError("invalid-namespace")
        if header.get("to", self._domain).lower() != self._domain:
            raise StreamError("host-unknown")
        self.send(f"<stream:features>{features}</stream:features>")

    async def _authenticate(self, accepts: Callable[[str, str], bool]) -> str:
        for _ in range(MAX_LOGIN_ATTEMPTS):
            auth = await self.receive()
            if auth.tag != f"{{{SASL}}}auth":
                break
            if auth.get("mechanism") == "PLAIN":
                if not auth.text:
                    self.send(f'<challenge xmlns="{SASL}"/>')
                    auth = await self.receive()
                name, password = self._credentials(auth.text or "")
                if accepts(name, password):
                    self.has_account = partial(accepts, name, password)
                    self.send(f'<success xmlns="{SASL}"/>')
                    return name
            self.send(f'<failure xmlns="{SASL}"><not-authorized/></failure>')
        raise StreamError("not-authorized")

    def _credentials(self, encoded: str) -> tuple[str, str]:
        try:
            _, name, password = base64.b64decode(encoded).decode().split("\0")
        except ValueError:
            return "", ""
        return name.lower().removesuffix(f"@{self._domain}"), password

    async def _bind(self) -> None:
        request = await self.receive()
        bind = request.find(f"{{{BIND}}}bind")
        if bind is None:
            raise StreamError("not-authorized")
        resource = (bind.findtext(f"{{{BIND}}}resource") or "").strip()
        if not (resource.isprintable() and 0 < len(resource) <= 200):
            resource = secrets.token_hex(4)
        self.full = f"{self.bare}/{resource}"
        self.send(
            f'<iq type="result" id={attribute(request.get("id", ""))}>'
            f'<bind xmlns="{BIND}"><jid>{text(self.full)}</jid></bind></iq>'
        )
