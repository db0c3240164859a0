"""Accepts client connections on loopback."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from agents.society.xmpp.router import Router
from agents.society.xmpp.session import Session
from agents.society.xmpp.stream import StreamError
from ontology.roles import USER_PREFIX

LOOPBACK = "127.0.0.1"
LOGIN_SECONDS = 120  # a person may have to confirm the certificate first
MAX_CONNECTIONS = 2000


@asynccontextmanager
async def serve(
    listener: socket.socket, domain: str, tls: ssl.SSLContext, accepts: Callable[[str, str], bool]
) -> AsyncIterator[None]:
    router = Router(domain)
    sessions: set[Session] = set()

    async def attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        session = Session(reader, writer, domain)
        sessions.add(session)
        condition = None
        try:
            if len(sessions) > MAX_CONNECTIONS:
                raise StreamError("resource-constraint")
            async with asyncio.timeout(LOGIN_SECONDS):
                await session.log_in(tls, accepts)
            router.join(session)
            while True:
                stanza = await session.receive()
                if session.bare.startswith(USER_PREFIX) and not session.has_account():
                    raise StreamError("not-authorized")  # the user has been removed
                router.route(session, stanza)
        except StreamError as error:
            condition = str(error)
        except (EOFError, OSError):
            pass
        finally:
            sessions.discard(session)
            router.leave(session)
            session.close(condition)

    server = await asyncio.start_server(attend, sock=listener, limit=2**20)
    try:
        yield
    finally:
        server.close()
        for session in sessions:
            session.close("system-shutdown")
