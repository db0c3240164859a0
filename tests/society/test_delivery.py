"""The door's half of alerts, with a stand-in monitor that raises any alert at any moment."""

import logging
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from functools import partial

import pytest
import sqlalchemy as sa

from agents.privacy import store
from agents.privacy.delivery import ledger
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.request import request
from ontology.content import Done
from ontology.roles import Role
from scenarios.process import api_session, write_settings
from scenarios.receivers import StandInMonitor, webhook
from tests.society.support import get, post

embedded = pytest.mark.embedded
KETTLE = """Price drop: Kettle
79.99 USD at Larder & Lamp, was 99.99 USD
20% under its recent high
https://larder.example/p/1"""


@asynccontextmanager
async def opened(folder, clock):
    settings = load_settings(folder.settings)
    async with AsyncExitStack() as stack:
        door = Society(folder, settings, roles=[Role.PRIVACY], clock=clock)
        await stack.enter_async_context(door)
        door.privacy = door.agents["privacy"]
        door.monitor = StandInMonitor(await door.context_for("monitor"))
        await door.monitor.start()
        stack.push_async_callback(door.monitor.stop)
        door.api = await stack.enter_async_context(api_session(door.access))
        persona = (await door.privacy.database.run(store.all_users))[0].persona
        door.alert = partial(door.monitor.raise_alerts, persona)
        yield door


@pytest.fixture
async def door(folder, clock):
    async with opened(folder, clock) as door:
        yield door


@pytest.fixture
async def hook():
    async with webhook() as hook:
        yield hook


async def add(door, url, status=200):
    return await post(door.api, "/api/channels", status, url=url)


async def say(door, line, status=200):
    answer = await post(door.api, "/api/commands", status, text=line)
    return answer.get("text") or answer["error"]


async def after(door, **duration):
    door.clock.advance(timedelta(**duration))
    await door.settle()


def messages_at(hook):
    return [hook.taken.get_nowait()["message"] for _ in range(hook.taken.qsize())]


async def test_a_chat_message_that_bounces_is_still_owed(door):
    door.privacy.on_presence("owner@localhost", "owner@localhost/just-left", "available")
    await door.alert("Kettle")
    await door.settle()
    chat = (await get(door.api, "/api/channels"))["items"][0]
    assert (chat["waiting"], chat["trouble"]) == (1, "the XMPP server did not take the message")


@embedded
async def test_a_webhook_gets_an_alert_once_however_often_it_is_announced(door, hook, caplog):
    caplog.set_level(logging.DEBUG)
    assert await add(door, hook.url) == await add(door, hook.url)
    assert hook.attempts == 0
    announce = await door.alert("Kettle")
    pushed = await hook.taken.get()
    assert (pushed["title"], pushed["message"]) == ("Price drop: Kettle", KETTLE)
    await request(door.monitor.board, Role.PRIVACY, announce, Done)
    await door.settle()
    assert hook.attempts == 1
    listed = str(await get(door.api, "/api/channels"))
    assert "JSON at 127.0.0.1" in listed
    assert "secret-path" not in listed + caplog.text
    stored = door.folder.path.glob("databases/privacy*")
    assert b"Kettle" not in b"".join(path.read_bytes() for path in stored)


@embedded
async def test_a_hanging_channel_delays_no_other_and_a_burst_arrives_whole(door, hook):
    async with webhook() as dead:
        dead.hangs = True
        await add(door, dead.url)
        await add(door, hook.url)
        await door.alert(*(f"Item {number}" for number in range(1000)))
        arrived = ""
        while "/p/1000" not in arrived:
            arrived += (await hook.taken.get())["message"] + "\n\n"
        assert (await get(door.api, "/api/channels"))["items"][1]["trouble"] is None
        assert "will not get 1,000 waiting alerts" in await say(door, "remove channel 2")
    assert arrived.split("\n\n")[:-1] == [
        KETTLE.replace("Kettle", f"Item {n}").replace("/p/1", f"/p/{n + 1}") for n in range(1000)
    ]
    assert hook.attempts < 10


@embedded
async def test_an_alert_that_a_service_rejects_blocks_no_other(door, hook):
    await add(door, hook.url)
    hook.objects_to = "Odd"
    await door.alert("Odd", "Kettle")
    await door.settle()
    for _ in range(3):
        await after(door, minutes=15)
    assert [message.partition("\n")[0] for message in messages_at(hook)] == ["Price drop: Kettle"]
    assert (await get(door.api, "/api/channels"))["items"][1]["waiting"] == 1


@embedded
@pytest.mark.parametrize(
    ("line", "why", "hours"),
    [("quiet 8am to noon", "quiet hours", 2), ("digest 18:00", "the digest", 8)],
)
async def test_the_schedule_defers_by_the_users_own_clock(door, hook, line, why, hours):
    await add(door, hook.url)
    assert "Europe/Berlin, where it is 10:00" in await say(door, "time zone berlin")
    await say(door, line)
    await door.alert("Kettle")
    await after(door, hours=hours, minutes=-1)
    await door.alert("Lamp")
    await door.settle()
    assert f"2 alerts waiting for {why}" in await say(door, "channels")
    await after(door, minutes=1)
    [message] = messages_at(hook)
    assert "Kettle" in message
    assert "Lamp" in message


@embedded
async def test_the_cap_defers_to_the_next_day_or_until_it_is_lifted(door, hook):
    await add(door, hook.url)
    async with door.api.patch("/api/schedule", json={"cap": 1, "zone": "UTC"}) as response:
        assert await response.json() == {"quiet": None, "digest": None, "cap": 1, "zone": "UTC"}
    for title in ("Kettle", "Lamp", "Rug"):
        await door.alert(title)
        await door.settle()
    assert messages_at(hook) == [KETTLE]
    await after(door, hours=15)
    assert [message.count("Price drop") for message in messages_at(hook)] == [2]
    await door.alert("Mug")
    await door.settle()
    assert not messages_at(hook)
    await say(door, "cap off")
    assert "Mug" in (await hook.taken.get())["message"]


@embedded
async def test_a_private_target_is_refused_when_added_and_behind_a_redirect(folder, clock, hook):
    write_settings(folder.path, network={"allow_private": ["127.0.0.1/32"]})
    async with opened(folder, clock) as door, webhook("127.0.0.2") as private:
        assert "allow_private" in (await add(door, private.url, 400))["error"]
        await add(door, hook.url)
        hook.redirect = f"http://{private.address}/"
        await door.alert("Kettle")
        await door.settle()
        assert "127.0.0.2 is a private address" in await say(door, "channels")
        assert private.attempts == 0


@embedded
async def test_bad_input_is_refused_with_its_cause(door, hook):
    for url in ("", "secret", "nonesuch://secret", f"http://{hook.address}/secret", "json://"):
        error = (await add(door, url, 400))["error"]
        assert "cannot load" in error
        assert "secret" not in error
    assert "lists them" in await say(door, "remove channel 7", 404)
    assert "morning or the evening" in await say(door, "quiet 10-7", 400)
    assert "Europe/Berlin?" in await say(door, "time zone berlinn", 400)
    assert "cap" in await say(door, "cap 0", 400)


@embedded
async def test_users_have_their_own_channels(door, hook):
    await door.privacy.database.run(store.enrol, "guest", "guest@localhost", "token")
    users = await door.privacy.database.run(store.all_users)
    guest = next(user for user in users if user.name == "guest")
    await door.privacy.delivery.enrol(guest)
    lane = await door.privacy.delivery.add("guest", hook.url)
    await door.alert("Kettle")
    await door.monitor.raise_alerts(guest.persona, "Lamp")
    await door.settle()
    assert ["Kettle" in message for message in messages_at(hook)] == [False]
    await say(door, f"remove channel {lane.channel.id}", 404)


@embedded
async def test_the_ledger_keeps_no_more_than_the_monitor_does(door):
    def rows(db):
        count = sa.select(sa.func.count())
        return [db.scalar(count.select_from(table)) for table in (ledger.announced, ledger.owed)]

    await door.alert("Kettle", "Lamp")
    assert await door.privacy.database.run(rows) == [2, 2]
    del door.monitor.alerts[1]
    await after(door, days=31)
    assert await door.privacy.database.run(rows) == [0, 1]


@embedded
@pytest.mark.parametrize("hold", ["quiet 0:00-23:59", "digest 23:59"])
async def test_only_an_urgent_alert_passes_the_schedule(door, hook, hold):
    await add(door, hook.url)
    await say(door, "time zone UTC")
    await say(door, hold)
    await door.alert("Kettle")
    await door.alert("Clock", urgent=True)
    assert (await hook.taken.get())["title"] == "Price drop: Clock"
    await door.settle()
    assert "1 alert waiting" in (await say(door, "channels")).splitlines()[1]
