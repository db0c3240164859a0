"""The embedded server, spoken to by hand."""

import asyncio
import base64

import pytest

pytestmark = pytest.mark.embedded
HEADER = b"<stream:stream to='localhost' xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>"
STARTTLS = b"<starttls xmlns='urn:ietf:params:xml:ns:xmpp-tls'/>"


def auth(name, password):
    credentials = base64.b64encode(f"\0{name}\0{password}".encode())
    return (
        b"<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>%s</auth>" % credentials
    )


@pytest.fixture
async def talk(stage):
    server = stage.network.server
    reader, writer = await asyncio.open_connection(server.host, server.port)

    async def say(data, until):
        writer.write(data)
        answer = await reader.readuntil(until)
        if data == STARTTLS:
            await writer.start_tls(server.tls, server_hostname="localhost")
        return answer

    await say(HEADER, b"</stream:features>")
    yield say
    writer.close()


async def secured(talk):
    await talk(STARTTLS, b"/>")
    await talk(HEADER, b"</stream:features>")


async def test_no_password_is_taken_before_tls(stage, talk):
    password = await stage.network.provision("owner")
    assert b"policy-violation" in await talk(auth("owner", password), b"</stream:stream>")


async def test_nothing_is_routed_before_login(talk):
    await secured(talk)
    stanza = b"<message to='privacy@localhost'><body>help</body></message>"
    assert b"not-authorized" in await talk(stanza, b"</stream:stream>")


async def test_three_wrong_logins_close_the_stream(stage, talk):
    await stage.network.provision("owner")
    await secured(talk)
    for name in ("owner", "nobody", "../secrets/owner"):
        await talk(auth(name, ""), b"</failure>")
    assert b"not-authorized" in await talk(b"", b"</stream:stream>")


async def test_there_is_no_federation(stage, talk):
    await secured(talk)
    await talk(auth("Owner", await stage.network.provision("owner")), b"/>")
    await talk(HEADER, b"</stream:features>")
    await talk(
        b"<iq type='set' id='1'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'/></iq>", b"</iq>"
    )
    stanza = b"<message to='someone@elsewhere.invalid' id='2'><body>hi</body></message>"
    assert b"service-unavailable" in await talk(stanza, b"</message>")
