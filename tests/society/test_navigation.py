import asyncio
import sqlite3
from datetime import timedelta

import pytest

from agents.navigation import fleet
from agents.navigation.store import Seat
from agents.society.launcher import Society
from agents.society.settings import load_settings
from ontology.navigation import Screen, SetNavigation
from scenarios.process import api_session, write_settings
from tests.society.support import get, post

pytestmark = pytest.mark.embedded
STEPS = "/api/devices/radio/steps"
DIAL = {"place": "dial", "safe": ["news", "jazz"]}


async def listen(api, times, key="jazz"):
    for _ in range(times):
        await post(api, STEPS, event="begin", screen=DIAL)
        await post(api, STEPS, key=key)
    return await post(api, STEPS, event="begin", screen=DIAL)


def rows(folder, table):
    with sqlite3.connect(folder.database_url("navigation").removeprefix("sqlite:///")) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


async def test_a_device_gets_suggestions_and_the_autopilot_only_when_asked(api, owner, clock):
    told = await listen(api, 20)
    assert (told["suggestions"][0]["key"], told["countdown"]) == ("jazz", None)
    await post(api, STEPS, 409, event="act", key="jazz")
    assert "autopilot is on" in await owner.ask("autopilot on")
    told = await post(api, STEPS, event="begin", screen=DIAL)
    assert 0 < told["countdown"] <= 3
    clock.advance(timedelta(seconds=3))
    assert (await get(api, "/api/devices/radio/suggestions"))["countdown"] is None  # too late
    assert (await post(api, STEPS, event="act", key="jazz"))["can_undo"]
    told = await post(api, STEPS, event="undo")
    assert (told["countdown"], told["can_undo"]) == (None, False)
    assert (await get(api, "/api/navigation"))["devices"] == [
        {"name": "radio", "presses": 21, "acts": 1, "wrong": 1}
    ]
    await owner.ask("share on")
    assert "presses are shared" in await owner.ask("autopilot")
    assert (await post(api, "/api/devices/oven/steps", event="begin"))["suggestions"] == []


async def test_a_subscriber_hears_of_each_press(api):
    path = "/api/devices/radio/suggestions"
    first = await get(api, path)
    assert await get(api, path, after=first["turn"], wait=0.01) == first
    waiting = asyncio.create_task(get(api, path, after=first["turn"]))
    assert await post(api, STEPS, key="jazz") == await waiting


async def test_bad_steps_are_refused_with_their_cause(api, monkeypatch):
    assert "needs a key" in (await post(api, STEPS, 400))["error"]
    assert "key" in (await post(api, STEPS, 400, key="k" * 201))["error"]
    assert "nothing to undo" in (await post(api, STEPS, 409, event="undo"))["error"]
    monkeypatch.setattr(fleet, "MAX_DEVICES", 1)
    await post(api, STEPS, key="jazz")
    assert "1 devices" in (await post(api, "/api/devices/oven/steps", 400, key="on"))["error"]


async def test_history_outlives_a_restart_within_its_bound_until_it_is_forgotten(folder, xmpp):
    write_settings(folder.path, xmpp=xmpp, navigation={"max_presses": 100})
    settings = load_settings(folder.settings)
    async with Society(folder, settings) as society, api_session(society.access) as api:
        await post(api, "/api/navigation", autopilot=True)
        before = await listen(api, 60)
    assert rows(folder, "history") == 100
    async with Society(folder, settings) as society, api_session(society.access) as api:
        after = await listen(api, 0)
        assert after["suggestions"] == [pytest.approx(before["suggestions"][0], abs=0.02)]
        assert after["countdown"]
        await api.delete("/api/navigation")
        assert [rows(folder, table) for table in ("history", "devices", "choices")] == [0, 0, 0]
        assert (await listen(api, 0))["suggestions"] == []


async def test_a_crowd_needs_five_who_opt_in_and_loses_one_who_is_forgotten(society, monkeypatch):
    monkeypatch.setattr(fleet, "MAX_PILOTS", 2)
    agent = society.agents["navigation"]
    pilots = fleet.Fleet(agent.database, society.settings.navigation)

    async def arrives(digit, sharing, *keys):
        seat = Seat(digit * 64, "radio")
        await pilots.choose(SetNavigation(persona=seat.persona, sharing=sharing))
        pilot = await pilots.pilot(seat)
        for key in keys:
            pilots.unsaved[seat] += pilot.step("press", key, Screen())
        return [guess.key for guess in pilot.guesses]

    for digit in "1234":
        await arrives(digit, True, "jazz")
    await arrives("5", False, "jazz")
    assert await arrives("a", True) == []
    await arrives("5", True)
    assert await arrives("b", True) == ["jazz"]
    assert await arrives("c", False) == []
    await pilots.forget("1" * 64)
    assert await arrives("b", True) == []
    assert len(pilots.pilots) <= 2
