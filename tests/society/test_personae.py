import asyncio
import json
from datetime import timedelta

import pytest
import sqlalchemy as sa

from agents.privacy import store
from agents.privacy.lifecycle.forgetting import forget_user
from agents.runtime import holdings
from agents.runtime.agent import SocietyAgent
from agents.runtime.database import UnusableDatabase
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.errors import Refused
from behaviours.request import request
from behaviours.signing import personae_in
from ontology.alerts import Announce
from ontology.content import Done
from ontology.personae import KEEPERS, Forget
from ontology.roles import USUAL_ROLES
from ontology.shopping import Results, Search
from ontology.sourcing import Wish
from scenarios.process import api_session
from tests.society.household import member, say
from tests.society.mixing import mixnet
from tests.society.support import get, hits_page, post, shop, until

pytestmark = pytest.mark.embedded


def page(request):
    words = request.query["q"]
    return hits_page(f"{words}-red", f"{words}-blue", f"{words}-green")


async def live_as(api, mark):
    """Leaves the mark with every agent that stores personae."""
    await post(api, "/api/personae", name=mark, switch=True)
    for line in (f"search {mark}", "open 2", f"block brand {mark}x", "browse", f"watch {mark}"):
        await post(api, "/api/commands", text=line)
    await post(api, "/api/checks")
    await post(api, f"/api/devices/{mark}/steps", event="begin", screen={"place": mark})
    await post(api, f"/api/devices/{mark}/steps", key=mark)


def files_with(folder, *texts):
    needles = [text if isinstance(text, bytes) else text.encode() for text in texts]
    files = {path: path.read_bytes() for path in folder.path.rglob("*") if path.is_file()}
    return {
        path.name.split(".")[0] for path, held in files.items() if any(n in held for n in needles)
    }


async def identity(society, name, user="owner"):
    run = society.agents["privacy"].database.run
    persona = await run(store.persona_named, user, name)
    return persona, (await run(store.keys_of, [persona]))[persona]


async def pass_time(society, clock, **length):
    clock.advance(timedelta(**length))
    await society.settle()


async def test_a_persona_is_exported_whole_and_forgotten_from_every_file(
    society, api, folder, clock, monkeypatch
):
    async with shop(society, page):
        await live_as(api, "quokka")
        await live_as(api, "zebu")
    await post(api, "/api/profile/sharing", on=True)
    await pass_time(society, clock, seconds=3)
    persona, key = await identity(society, "zebu")
    community, door = society.agents["learning"]._community, society.agents["privacy"]
    assert persona in community._population.leanings
    await door.delivery.owe(Announce(persona=persona, ids=(99,)))
    assert files_with(folder, "zebu") == {"privacy", *KEEPERS}

    whole = await get(api, "/api/me/export")
    for role in KEEPERS:
        held = json.dumps(whole["personae"]["zebu"][role])
        assert "zebu" in held
        assert "quokka" not in held
    assert whole["personae"]["zebu"]["monitor"]["prices"]
    assert set(whole["privacy"]["personae"][0]) == {"id", "user", "name"}
    monkeypatch.setattr(holdings, "PAGE_CHARACTERS", 500)
    paged = await get(api, "/api/me/export", persona="zebu")
    assert paged["personae"] == {"zebu": whole["personae"]["zebu"]}
    monkeypatch.undo()

    await post(api, "/api/devices/zebu/steps", key="zebu")  # not saved yet
    await post(api, "/api/personae/forget", 409, name="zebu")
    assert await post(api, "/api/personae/forget", name="zebu", confirm=True) == {"waiting": []}
    assert not files_with(folder, "zebu", persona, key)
    await pass_time(society, clock, seconds=3)
    assert not files_with(folder, "zebu", persona, key)
    assert persona not in community._population.leanings
    after = await get(api, "/api/me/export")
    assert after["personae"]["quokka"] == whole["personae"]["quokka"]

    await post(api, "/api/me/forget", 409)
    await post(api, "/api/me/forget", confirm=True)
    assert not files_with(folder, "quokka")
    assert [one["name"] for one in (await get(api, "/api/personae"))["items"]] == ["default"]


async def test_an_agent_that_was_down_forgets_when_it_is_back(folder, clock):
    settings = load_settings(folder.settings)
    async with (
        Society(folder, settings, clock=clock) as society,
        api_session(society.access) as api,
    ):
        async with shop(society, page):
            await live_as(api, "zebu")
        persona, key = await identity(society, "zebu")
    roles = set(USUAL_ROLES) - {"monitor"}
    async with (
        Society(folder, settings, roles=roles, clock=clock) as society,
        api_session(society.access) as api,
    ):
        await get(api, "/api/me/export", 503)
        told = await post(api, "/api/personae/forget", name="zebu", confirm=True)
        assert told == {"waiting": ["monitor"]}
        assert (files_with(folder, "zebu"), files_with(folder, key)) == ({"monitor"}, {"privacy"})
        asked = Search(persona=persona, wish=Wish(words="zebu"))
        with pytest.raises(Refused, match="does not hold the key"):
            await request(society.agents["privacy"].board, "learning", asked, Results)
    async with Society(folder, settings, clock=clock) as society:
        await society.settle()
        assert not files_with(folder, "zebu", persona, key)


async def test_a_search_under_way_leaves_nothing_behind(society, api, folder):
    arrived, release = asyncio.Event(), asyncio.Event()

    async def slowly(request):
        arrived.set()
        await release.wait()
        return page(request)

    async with shop(society, slowly):
        searching = asyncio.create_task(post(api, "/api/searches", 404, query="zebu"))
        await arrived.wait()
        await post(api, "/api/personae/forget", name="default", confirm=True)
        release.set()
        await searching
        await society.settle()
    assert not files_with(folder, "zebu")


async def test_a_user_is_forgotten_with_the_account(society, folder):
    door = society.agents["privacy"]
    await door.database.run(store.enrol, "zebu", "zebu@example.org", "token")
    persona, key = await identity(society, "default", "zebu")
    with pytest.raises(Refused):  # only an erasure that was confirmed is ever signed
        await request(door.board, "learning", Forget(persona=persona), Done)
    assert await forget_user(door, "zebu") == []
    assert not files_with(folder, "zebu", persona, key)


async def test_a_member_exports_no_secret_and_forgets_a_suspended_persona(society, api, folder):
    async with member(api, "ann") as ann:
        await say(ann.api, "persona new zebu")
        persona, _ = await identity(society, "zebu", "ann")
        await say(api, f"suspend {persona[:12]} too many searches")
        assert "suspended" in await say(ann.api, "rotate carrying watches", 403)
        await say(ann.api, "rename persona zebu to zebu two")
        door = (await get(ann.api, "/api/me/export"))["privacy"]
        assert [user["name"] for user in door["users"]] == ["ann"]
        assert store.digest(ann.access["token"]) not in json.dumps(door)
        await say(ann.api, "forget persona zebu two, yes")
        assert "(forgotten)" in await say(ann.api, "account")
    assert not files_with(folder, "zebu", persona)


async def test_an_own_door_exports_and_forgets_through_relays(society, folder):
    async with mixnet(society) as net, api_session((await net.door("ann")).access) as api:
        await post(api, "/api/watches", query="zebu")
        assert "zebu" in json.dumps(await get(api, "/api/me/export"))
        await post(api, "/api/me/forget", confirm=True)
        await until(lambda: not files_with(folder, "zebu"))


async def test_a_new_role_cannot_store_personae_unnoticed(stage):
    class Hoarder(SocietyAgent):
        migrations = (lambda op: op.create_table("notes", sa.Column("persona", sa.Text)),)

    with pytest.raises(UnusableDatabase, match="must be in KEEPERS"):
        await stage.agent("vendor-hoarder", Hoarder)


async def test_a_retired_persona_is_read_only_until_it_is_revived(society, api, owner):
    assert "need one persona" in await owner.ask("retire persona default")
    await owner.ask("persona new gifts")
    await owner.ask("watch socks")
    await owner.ask("share on")
    assert "already have" in await owner.ask("rename persona gifts to default")
    assert 'now "to buy"' in await owner.ask("rename persona gifts to To Buy")
    assert 'paused: 1. You now shop as "default"' in await owner.ask("retire persona to buy")
    assert await owner.ask("personae") == "default · current\nto buy · retired"
    assert (await get(api, "/api/watches", persona="to buy"))["items"][0]["state"] == "paused"
    await post(api, "/api/searches", 409, query="socks", persona="to buy")
    assert "is retired" in await owner.ask("persona to buy")
    assert '"forget persona to buy, yes"' in await owner.ask("forget persona to buy")
    await owner.ask("revive persona to buy")
    await post(api, "/api/watches", query="hats", persona="to buy")


async def states(api):
    return {one["name"]: one["retired"] for one in (await get(api, "/api/personae"))["items"]}


async def test_a_rotation_carries_only_what_was_chosen_and_not_at_once(
    society, api, owner, clock, messages
):
    await owner.ask("like low price")
    await owner.ask("like auctions")
    await owner.ask("watch socks")
    levels = (await get(api, "/api/personae/rotation"))["levels"]
    assert levels == {"price": "low", "shipping": "usual", "discount": "usual", "auction": "high"}
    assert "at most two" in await owner.ask("rotate carrying low price, high auction, low shipping")
    assert "cannot carry" in await owner.ask("rotate carrying brand acme")
    old, _ = await identity(society, "default")
    messages.clear()
    former = (await post(api, "/api/personae/rotation", descriptor={"price": "low"}))["former"]
    assert not [message for message in messages if personae_in(message.content)]
    assert (await identity(society, former))[0] == old != (await identity(society, "default"))[0]
    await pass_time(society, clock, hours=2)
    assert (await get(api, "/api/personae/rotation"))["levels"] == levels | {"auction": "usual"}

    await pass_time(society, clock, days=8)
    assert not (await get(api, "/api/watches"))["items"]
    [watch] = (await get(api, "/api/watches", persona=former))["items"]
    assert watch["state"] == "active"
    await api.delete(f"/api/watches/{watch['id']}", params={"persona": former})
    await pass_time(society, clock, days=8)
    assert await states(api) == {"default": False, former: True}
    assert all(len(personae_in(message.content)) <= 1 for message in messages)


async def test_a_schedule_passes_to_the_new_persona_and_moves_watches_if_asked(
    society, api, owner, clock
):
    await owner.ask("watch socks under 9")
    assert "7" in await owner.ask("rotate carrying nothing every day")
    assert "every 60 days" in await owner.ask("rotate carrying watches every 2 months")
    await pass_time(society, clock, days=44)
    assert len(await states(api)) == 1
    await pass_time(society, clock, days=32)
    await pass_time(society, clock, days=8)
    assert list((await states(api)).values()) == [False, True]
    [watch] = (await get(api, "/api/watches"))["items"]
    assert watch["state"] == "active"
    assert (await get(api, "/api/personae/rotation"))["schedule"]["every_days"] == 60
    await post(api, "/api/commands", text="stop rotating")
    await pass_time(society, clock, days=100)
    assert len(await states(api)) == 2
