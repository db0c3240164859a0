"""A marked identity and a marked query, sought in every store, log, stanza and shop request."""

import logging
from base64 import b64decode
from collections import defaultdict
from contextlib import AsyncExitStack
from xml.etree.ElementTree import tostring

import pytest

from agents.privacy.cascade import store
from agents.runtime.link import Link
from agents.runtime.mix.transport import PACKET
from scenarios.person import Person
from scenarios.process import api_session
from scenarios.receivers import webhook
from tests.society.mixing import mixnet
from tests.society.support import hits_page, post, search, shop

WHO, WHAT = "quillfeather", "zebrafinch"
KEEPERS = {"learning", "monitor"}
SEARCHERS = KEEPERS | {"vendor-mine"}


@pytest.fixture
def received(monkeypatch):
    """Each stanza that any connection gets, by its server's port and its account."""
    received, take = defaultdict(bytearray), Link._spawn_event

    def note(link, stanza):
        whole = tostring(stanza) + b64decode(stanza.findtext(PACKET) or "")
        received[link._server.port, link.requested_jid.user] += whole
        take(link, stanza)

    monkeypatch.setattr(Link, "_spawn_event", note)
    return received


def holders(places, *marks):
    return {name for name, data in places.items() if any(m.encode() in data.lower() for m in marks)}


def files_in(*folders):
    """By the agent whose database it is, and otherwise by the file's own name."""
    files = defaultdict(bytes)
    for path in (path for folder in folders for path in folder.path.rglob("*") if path.is_file()):
        files[path.name.partition(".sqlite")[0]] += path.read_bytes()
    return files


async def go_shopping(door, titles):
    async with (
        webhook() as hook,
        api_session(door.access) as api,
        Person(door.access["xmpp"]) as person,
    ):
        api.headers.update({"User-Agent": WHO, "Cookie": f"name={WHO}"})
        await post(api, "/api/channels", url=f"json://{hook.address}/{WHO}")
        assert WHAT in await person.ask(f"search {WHAT}")
        found = await search(api, WHAT)
        await post(api, "/api/feedback", search=found["id"], hit=1, action="buy")
        await post(api, "/api/watches", query=WHAT)
        await post(api, "/api/checks")
        titles.append(f"{WHAT}-perch")
        await post(api, "/api/checks")
        assert f"{WHAT}-perch" in str(await hook.taken.get())


@pytest.mark.parametrize("mode", ["hosted", "own"])
async def test_only_the_door_has_both_who_and_what(received, folder, society, mode, caplog):
    caplog.set_level(logging.DEBUG)
    titles = [f"{WHAT}-cage"]
    async with AsyncExitStack() as stack:
        requests = await stack.enter_async_context(shop(society, lambda _: hits_page(*titles)))
        door, relays = society, []
        if mode == "own":
            net = await stack.enter_async_context(mixnet(society))
            door, relays = await net.door(WHO), [net.folders[f"relay-{name}"] for name in "abc"]
        await go_shopping(door, titles)
        (persona,) = await door.agents["privacy"].database.run(store.all_personae)
        stores, at_door, at_relays = files_in(folder), files_in(door.folder), files_in(*relays)
    port, token = society.network.server.port, door.access["token"]
    stanzas = {name: data for (server, name), data in received.items() if server == port}
    at_shop = {"shop": "".join(f"{one.url} {one.headers}" for one in requests).encode()}
    log = {"log": caplog.text.encode()}

    assert holders(at_shop, WHAT)
    assert not holders(at_shop, WHO, "owner", token, persona)
    assert not holders(log, WHO, WHAT, token, persona)
    assert holders(stores, WHAT) == KEEPERS
    assert "privacy" in holders(at_door, WHO)
    assert "privacy" not in holders(at_door, WHAT)
    if mode == "hosted":
        assert holders(stores, WHO, "owner@", token) == {"privacy", "access.json", "owner.token"}
        assert holders(stanzas, WHO, "owner@", token) == {"privacy", "owner"}
        assert holders(stanzas, WHAT) == SEARCHERS | {"privacy", "owner"}
        assert holders(stanzas, persona) == KEEPERS | {"navigation", "privacy"}
    else:
        assert not holders(stores, WHO, token)
        assert not holders(at_door, WHAT)
        assert not holders(at_relays, WHO, WHAT, persona)
        assert holders(stanzas, WHO, token) == {WHO, "relay-a"}
        assert holders(stanzas, WHAT) == SEARCHERS | {"gateway"}
        assert holders(stanzas, persona) == KEEPERS | {"navigation", "gateway"}
