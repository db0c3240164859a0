"""One connection to the XMPP server. A redial makes a new one, so no state outlives a failure."""

import asyncio
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast
from xml.etree.ElementTree import Element

from slixmpp import ClientXMPP

from agents.runtime.logs import silence_libraries
from agents.runtime.xmltext import attribute
from behaviours.errors import Failed

LOGIN_SECONDS = 10
PING_SECONDS = 30
MAX_UNSENT_BYTES = 64 * 2**20
_UNTRUSTED = "has a certificate that is not trusted; see [xmpp] certificate"

silence_libraries()


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    domain: str
    tls: ssl.SSLContext  # shared: each new one costs 35 ms and 1 MB


class CannotLogIn(Exception):
    pass


class WrongPassword(CannotLogIn):
    pass


class Link(ClientXMPP):
    """`intercept` sees each stanza before slixmpp does, and returns True for those it took."""

    def __init__(
        self,
        server: Server,
        name: str,
        password: str,
        intercept: Callable[[Element], bool],
        resource: str = "agent",
    ) -> None:
        super().__init__(f"{name}@{server.domain}/{resource}", password, ssl_context=server.tls)
        self.enable_direct_tls = False
        # slixmpp would otherwise show its presence to any stranger who asks.
        self.roster.auto_authorize = None  # type: ignore[assignment]
        self.roster.auto_subscribe = False
        self.register_plugin("xep_0199")
        self.lost = asyncio.Event()
        self._server = server
        self._intercept = intercept
        self._greeted: set[str] = set()
        self._login: asyncio.Future[CannotLogIn | None] = self.loop.create_future()
        self.add_event_handler("session_start", self._on_session)
        self.add_event_handler("failed_all_auth", self._on_refusal)
        self.add_event_handler("connection_failed", self._fails(CannotLogIn, "is not answering"))
        self.add_event_handler("disconnected", self._fails(CannotLogIn, "closed the connection"))

    @property
    def is_up(self) -> bool:
        return self._login.done() and not self.lost.is_set()

    async def log_in(self) -> None:
        self.connect(self._server.host, self._server.port)
        timer = self.loop.call_later(LOGIN_SECONDS, self._fails(CannotLogIn, "is too slow"), None)
        try:
            if failure := await self._login:
                raise failure
        except BaseException:
            self.drop()
            raise
        finally:
            timer.cancel()

    def write(self, stanza: bytes) -> None:
        if not self.is_up or self.transport is None or self.transport.is_closing():
            raise Failed("unreachable", "the XMPP server is not connected")
        if self.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            raise Failed("busy", "the XMPP server is not keeping up")
        self.transport.write(stanza)

    def greet(self, peer: str) -> None:
        """Has the server tell `peer` when this connection ends, in any way (RFC 6121, 4.6)."""
        if peer not in self._greeted:
            self.write(f"<presence to={attribute(peer)}/>".encode())
            self._greeted.add(peer)

    async def round_trip(self) -> None:
        """Returns once the server has handled all that was sent. A silent server is dropped."""
        ping = cast(Any, self.plugin["xep_0199"]).send_ping(self._server.domain)
        lost = asyncio.ensure_future(self._lost_within(PING_SECONDS))
        try:
            await asyncio.wait((ping, lost), return_when=asyncio.FIRST_COMPLETED)
        finally:
            lost.cancel()
            if ping.cancel():
                self.drop()
            else:
                ping.exception()  # an error is an answer too

    async def until_lost(self) -> None:
        while not await self._lost_within(PING_SECONDS):
            await self.round_trip()
        self.drop()

    async def log_out(self) -> None:
        if self.is_up:
            await self.disconnect(wait=1)
        self.drop()

    def drop(self) -> None:
        self.lost.set()
        self.cancel_connection_attempt()
        self.abort()
        if self._run_out_filters:
            self._run_out_filters.cancel()

    def _spawn_event(self, xml: Element) -> None:
        if not self._intercept(xml):
            super()._spawn_event(xml)

    async def _lost_within(self, seconds: float) -> bool:
        try:
            return await asyncio.wait_for(self.lost.wait(), seconds)
        except TimeoutError:
            return False

    def _on_session(self, _: object) -> None:
        if "starttls" not in self.features:
            self._fails(CannotLogIn, "offers no TLS")(None)
        elif not self._login.done():
            self._login.set_result(None)

    def _on_refusal(self, _: object) -> None:
        if "starttls" in self.features:
            self._fails(WrongPassword, f"refused the password of {self.requested_jid.bare}")(None)
        else:  # slixmpp has kept the password back
            self._fails(CannotLogIn, "offers no TLS")(None)

    def _fails(self, kind: type[CannotLogIn], why: str) -> Callable[[object], None]:
        def fail(cause: object) -> None:
            self.lost.set()
            if not self._login.done():
                place = f"{self._server.host}:{self._server.port}"
                fault = _UNTRUSTED if isinstance(cause, ssl.SSLCertVerificationError) else why
                self._login.set_result(kind(f"the XMPP server at {place} {fault}"))

        return fail
