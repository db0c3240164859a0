"""An own door, through three relays."""

import asyncio
import random
from datetime import timedelta

import pytest

from agents.privacy.cascade.cascade import Cascade
from agents.privacy.cascade.store import all_personae
from agents.runtime.mix.keys import card, read_card
from agents.runtime.mix.packets import CARGO_BYTES, Packet, wrap
from agents.runtime.mix.transport import stanza_of
from behaviours.errors import Setback
from behaviours.registration import all_offering, providers
from behaviours.request import request
from behaviours.subscribe import Publisher, Subscription
from ontology.alerts import Announce, Uncollected
from ontology.content import Content
from ontology.management import Entries
from ontology.roles import Role
from ontology.shopping import Results, Search
from ontology.sourcing import Wish
from scenarios.person import Person
from scenarios.play.player import play
from scenarios.play.script import BadScript, shipped
from scenarios.process import api_session, shopfolk, write_settings
from tests.society.mixing import mixnet
from tests.society.support import get, heard, post, search, until
from tests.units.test_packets import new_private

pytestmark = pytest.mark.embedded


class Freight(Content):
    public = True
    text: str


@pytest.fixture
async def net(folder, running):
    async with mixnet(running) as net:
        yield net


async def test_own_doors_shop_beside_a_hosted_one(demo, net, api):
    ann, bob = await net.door("ann"), await net.door("bob", "cb")
    async with api_session(ann.access) as anns, api_session(bob.access) as bobs:
        doors = anns, bobs, api
        lists = await asyncio.gather(*(search(door, "coffee") for door in doors))
        assert len({frozenset(hit["url"] for hit in found["hits"]) for found in lists}) == 1
        said = {"search": lists[0]["id"], "hit": 1, "action": "buy"}
        await post(anns, "/api/feedback", **said)
        await post(bobs, "/api/feedback", 404, **said)
        await post(anns, "/api/watches", query="tea")
        assert [len((await get(door, "/api/watches"))["items"]) for door in doors] == [1, 0, 0]
        assert len((await get(bobs, "/api/shops"))["items"]) == 5
    for door, has_pictures in ((demo, True), (ann, False)):
        privacy = door.agents["privacy"]
        (persona,) = await privacy.database.run(all_personae)
        asked = Search(persona=persona, wish=Wish(words="coffee"))
        results = await request(privacy.board, "learning", asked, Results)
        assert any(hit.offer.image for hit in results.hits) == has_pictures


async def test_administration_needs_the_societys_consent(demo, net, folder, xmpp):
    async with Person((await net.door("ann")).access["xmpp"]) as ann:
        assert "[gateway] administration" in await ann.ask("remove shop larder")
        assert (folder.shops / "demo-larder.xml").exists()
        await net.stop("gateway")
        write_settings(folder.path, xmpp=xmpp, gateway={"administration": True})
        await net.start("gateway")
        await ann.ask("remove shop larder")
        assert not (folder.shops / "demo-larder.xml").exists()


async def test_long_messages_and_long_subscriptions(society, net):
    door = (await net.door("ann")).agents["privacy"]
    learning, ended = society.agents["learning"], asyncio.Event()

    async def double(freight, sender):
        return Freight(text=freight.text * 2 + freight.text[::-1] * 2)

    async def count(freight):
        try:
            for number in range(30):
                yield Freight(text=str(number))
            await asyncio.Event().wait()
        finally:
            ended.set()

    learning.serve(Freight, double, {Role.PRIVACY})
    learning.add(Publisher(Freight, count, {Role.PRIVACY}))
    text = random.Random(0).randbytes(20 * CARGO_BYTES).hex() + "<&é"
    answer = await request(door.board, "learning", Freight(text=text), Freight)
    assert answer.text == text * 2 + text[::-1] * 2
    async with Subscription(door.board, "learning", Freight(text=""), Freight) as values:
        assert [int((await anext(values)).text) for _ in range(30)] == list(range(30))
    await ended.wait()


async def test_an_alert_waits_for_a_door_that_is_off(demo, market, net, clock, messages):
    async with api_session((await net.door("ann")).access) as api:
        hit = next(h for h in (await search(api, "kenya"))["hits"] if h["shop"] == "Larder & Lamp")
        await post(api, "/api/watches", url=hit["url"], every="1h")
        await post(api, "/api/checks")
    await net.stop("ann")
    market["larder"].stall.changes[int(hit["url"].rpartition("/")[2])] = {"price": 1}
    await net.stop("relay-b")
    messages.clear()
    clock.advance(timedelta(hours=5))
    await demo.settle()
    await net.start("relay-b")
    async with Person((await net.start("ann")).access["xmpp"]) as ann:
        assert "1.00" in (await heard(ann.news, hit["title"])).text
    await until(lambda: any(message.content == Uncollected() for message in messages))
    assert not any(isinstance(message.content, Announce) for message in messages)


async def test_a_node_that_is_down_is_named_and_nothing_goes_round_it(demo, market, net):
    door = await net.door("ann", patience_seconds=0.4)
    async with Person(door.access["xmpp"]) as ann:
        for name in ("relay-a", "relay-b", "gateway"):
            await net.stop(name)
            answer = await ann.ask("search coffee")
            assert f"{name}@localhost is" in answer
            assert "nothing by another way" in answer
            await net.start(name)
        assert not any("coffee" in path for path in market["larder"].requests)
    net.layout.cards["c"] = card("relay-c@localhost", new_private())
    door = await net.door("bob", patience_seconds=0.4)
    with pytest.raises(Setback, match=r"relay-c@localhost .* its key is not"):
        await request(door.agents["privacy"].board, "learning", Freight(text=""), Freight)


async def test_a_relay_drops_replays_across_a_restart_and_shuffles_the_rest(society, net, clock):
    path = [read_card(net.layout.cards[name]) for name in "ab"]
    packets = [wrap(path, b"", clock.now()) for _ in range(20)]
    stale = wrap(path, b"", clock.now() - timedelta(hours=2))
    link = society.agents["learning"].client

    async def passed(*packets):
        relay = net.agent("relay-a")
        before, total = relay.passed, relay.passed + relay.dropped + len(packets)
        link.write(b"".join(map(stanza_of, packets)))
        await until(lambda: relay.passed + relay.dropped == total)
        return relay.passed - before

    assert await passed(*packets[:10], packets[0], stale, Packet(stale.to, b"junk")) == 10
    await net.stop("relay-a")
    await net.start("relay-a")
    assert await passed(*packets) == 10
    relay, sent = net.agent("relay-a"), []
    relay.send_packet = sent.append
    relay.handle(list(packets))
    assert sent != packets
    assert set(sent) == set(packets)


async def test_the_key_command_prints_what_a_door_pins(tmp_path):
    (tmp_path / "shopfolk.toml").write_text('relay.name = "north"')
    status, printed = await shopfolk("key", "relay", "--data", tmp_path)
    assert (status, read_card(printed).address) == (0, "relay-north@localhost")
    assert (tmp_path / "secrets" / "relay.key").read_text() not in printed


async def test_a_lost_uplink_ends_open_lines_and_is_redialled(society, net):
    door = (await net.door("ann")).agents["privacy"]
    (cascade,) = (one for one in door.behaviours if isinstance(one, Cascade))
    async with Subscription(door.board, "directory", all_offering("x"), Entries) as changes:
        await anext(changes)
        cascade.uplink.client.drop()
        with pytest.raises(Setback, match="was lost"):
            await anext(changes)
    assert await providers(door.board, "x") == {}


async def test_the_scenario_says_what_it_needs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadScript, match="Prosody is not installed"):
        await play(shipped()["relays"], print)
