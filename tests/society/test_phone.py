"""Chat from an outside server, whose domain is on purpose the society's own."""

import asyncio
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import pytest

from agents.privacy.people.pairing import GUESSES_EACH, GUESSES_IN_ALL, LIFETIME, Codes
from agents.runtime import stanzas
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.errors import Refused
from ontology.alerts import Announce
from ontology.roles import Role
from scenarios.person import Person
from scenarios.process import api_session, write_settings
from scenarios.prosody import Prosody, free_port
from scenarios.receivers import StandInMonitor
from tests.society.household import member, say
from tests.society.support import get, heard, post, until

NAMES = ("shopfolk", "annie", "owner", "monitor")


@pytest.mark.embedded
async def test_a_paired_phone_chats_and_gets_alerts(folder, clock, tmp_path, messages):
    async with AsyncExitStack() as stack:
        outside = stack.enter_context(Prosody(tmp_path / "outside")).settings
        register = outside.pop("register_with")
        for name in NAMES:
            process = await asyncio.create_subprocess_exec(*register, name, "localhost", "secret")
            await process.wait()
        account = outside | {"password": "secret"}
        write_settings(folder.path, phone=account | {"account": "shopfolk@localhost"})
        settings = load_settings(folder.settings)
        society = Society(folder, settings, roles=[Role.PRIVACY], clock=clock, tap=messages.append)
        door = (await stack.enter_async_context(society)).agents["privacy"]
        monitor = StandInMonitor(await society.context_for("monitor"))
        await monitor.start()
        stack.push_async_callback(monitor.stop)
        api = await stack.enter_async_context(api_session(society.access))
        ann = await stack.enter_async_context(member(api, "ann"))
        phone, namesake, impostor = [
            await stack.enter_async_context(Person(account | {"jid": f"{name}@localhost"}))
            for name in NAMES[1:]
        ]
        await until(lambda: door.phones.line.trouble is None)

        code = (await post(ann.api, "/api/phone"))["code"]
        assert "send me the code" in await namesake.ask("invite eve", "shopfolk")
        for _ in range(GUESSES_EACH):
            assert "wrong" in await namesake.ask("2222-3333", "shopfolk")
        assert "Too many" in await namesake.ask(code, "shopfolk")
        assert "Paired with ann" in await phone.ask(f"Pair {code.lower()} ", "shopfolk")
        assert "wrong, used" in await impostor.ask(code, "shopfolk")
        assert "You are ann" in await phone.ask("account", "shopfolk")
        assert "in the web app" in await phone.ask("new token mine", "shopfolk")

        await monitor.raise_alerts(door.roll.by_name["ann"].persona, "Kettle")
        await heard(phone.news, "Price drop: Kettle")
        await society.settle()

        [announced] = [sent for sent in messages if isinstance(sent.content, Announce)]
        received = door.received
        impostor.link.write(stanzas.encode(announced).replace(b"privacy@", b"shopfolk@"))
        assert "send me the code" in (await impostor.answers.get()).text
        assert door.received == received

        await say(ann.api, "unpair")
        assert "send me the code" in await phone.ask("account please", "shopfolk")
        assert [one["label"] for one in (await get(ann.api, "/api/channels"))["items"]] == ["Chat"]


@pytest.mark.embedded
async def test_the_door_opens_while_the_outside_server_is_down(folder, clock):
    account = {"account": "shopfolk@localhost", "password": "secret"}
    write_settings(folder.path, phone=account | {"host": "127.0.0.1", "port": free_port()})
    society = Society(folder, load_settings(folder.settings), roles=[Role.PRIVACY], clock=clock)
    async with society, api_session(society.access) as api:
        await until(lambda: "not answering" in society.agents["privacy"].phones.line.trouble)
        assert "is not answering" in await say(api, "pair", 429)


def test_codes_run_out_and_many_addresses_guess_no_more():
    codes, now = Codes(), datetime(2027, 3, 1, tzinfo=UTC)
    code = codes.issue("ann", now)
    for number in range(GUESSES_IN_ALL):
        with pytest.raises(Refused, match="is wrong"):
            codes.redeem(f"{number}@example.org", "0000-0000", now)
    with pytest.raises(Refused, match="too many"):
        codes.redeem("ann@example.org", code, now + LIFETIME - timedelta(seconds=1))
    now += LIFETIME
    with pytest.raises(Refused, match="too old"):
        codes.redeem("ann@example.org", code, now)
    assert codes.redeem("ann@example.org", codes.issue("ann", now), now) == "ann"
