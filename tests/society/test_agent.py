"""What the base agent guarantees: supervision, inspection, discretion and redialling."""

import asyncio
import ssl
from dataclasses import replace
from datetime import timedelta

import pytest
from slixmpp.exceptions import IqError

from agents.runtime.agent import SocietyAgent
from agents.runtime.link import CannotLogIn, WrongPassword
from agents.runtime.logs import Discreet
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.errors import Failed
from behaviours.periodic import Periodic
from behaviours.request import request
from behaviours.supervised import FIRST_PAUSE
from ontology.content import Done
from ontology.roles import Role
from scenarios.process import started, write_settings
from scenarios.prosody import Prosody
from tests.society.support import heard, person, until

HOUR = timedelta(hours=1)


async def done(content, sender):
    return Done()


async def test_periodic_work_catches_up_once(stage):
    ticks = []

    async def tick():
        ticks.append(stage.clock.now())

    periodic = (await stage.agent("learning")).add(Periodic("tick", HOUR, tick))
    for step in (HOUR / 2, HOUR / 2, 30 * 24 * HOUR):
        await until(lambda: not periodic.busy)
        stage.clock.advance(step)
    await until(lambda: not periodic.busy)
    assert [tick - ticks[0] for tick in ticks] == [0 * HOUR, HOUR, 721 * HOUR]


@pytest.mark.crashes
async def test_a_crashing_behaviour_is_restarted_and_reported(stage, caplog):
    failures = ["secret query"]

    async def tick():
        if failures:
            raise ValueError(failures.pop())

    async with await person(stage, "owner") as owner:
        periodic = (await stage.agent("learning")).add(Periodic("fragile", HOUR, tick))
        report = await heard(owner.news, "fragile (ValueError in tick")
        stage.clock.advance(FIRST_PAUSE)
        await until(lambda: periodic.runs == 2)
        assert "1 crashed and restarted" in await owner.ask("behaviours", "learning")
    log = "".join(map(Discreet().format, (_fresh(record) for record in caplog.records)))
    assert "ValueError" in log
    assert "secret query" not in log + report.text


def _fresh(record):
    record.exc_text = None  # pytest's own formatter has cached its rendering
    return record


@pytest.mark.crashes
async def test_a_crashing_handler_fails_only_its_own_conversation(stage):
    handlers = [done, None]
    client, server = await stage.agent("learning"), await stage.agent("directory")
    server.serve(Done, lambda *arguments: handlers.pop()(*arguments), {Role.LEARNING})
    with pytest.raises(Failed, match="internal error"):
        await request(client.board, "directory", Done(), Done)
    assert await request(client.board, "directory", Done(), Done) == Done()


async def test_a_certificate_that_is_not_trusted_stops_the_login(stage):
    context = await stage.context_for("learning")
    strict = replace(context.server, tls=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    with pytest.raises(CannotLogIn, match="not trusted"):
        await SocietyAgent(replace(context, server=strict)).start()


async def test_a_wrong_password_is_named(stage):
    with pytest.raises(WrongPassword, match="learning@localhost"):
        await SocietyAgent(replace(await stage.context_for("learning"), password="no")).start()


async def test_the_owner_inspects_by_chat_and_by_ad_hoc_command(stage):
    await stage.agent("learning")
    async with await person(stage, "owner") as owner:
        assert "learning: ready" in await owner.ask("Status", "learning")
        assert "conversations" in await owner.ask("help", "learning")
        assert await owner.ask("staus", "learning") == 'Did you mean "status"?'
        owner.link.register_plugin("xep_0050")
        commands = owner.link.plugin["xep_0050"]
        listed = await commands.get_commands("learning@localhost/agent")
        nodes = {node for _, node, _ in listed["disco_items"]["items"]}
        assert nodes == {"help", "status", "behaviours", "conversations"}
        answer = await commands.send_command("learning@localhost/agent", "status")
        assert answer["command"]["status"] == "completed"
        assert "learning: ready" in answer["command"]["notes"][0][1]


async def test_the_owner_sees_live_presence(demo, owner):
    owner.link.write(b'<presence type="subscribe" to="learning@localhost"/>')
    await owner.ask("search tea")
    assert (await heard(owner.presences, "searches: 1, feedback")).sender == "learning"


async def test_strangers_get_nothing(society, messages):
    messages.clear()
    async with await person(society, "stranger") as stranger:
        for agent in society.agents.values():
            stranger.tell("status", agent.name)
            stranger.tell("search coffee", agent.name)
            stranger.link.write(f'<presence type="subscribe" to="{agent.jid}"/>'.encode())
            command = stranger.link.make_iq_get(
                "http://jabber.org/protocol/disco#items", f"{agent.jid}/agent"
            )
            with pytest.raises(IqError, match="service-unavailable"):
                await command.send()
        await society.settle()
        await stranger.link.round_trip()
        assert stranger.answers.empty()
        assert stranger.news.empty()
        while not stranger.presences.empty():
            assert "ready" not in stranger.presences.get_nowait().text
    assert not messages


async def _talk_across_restart(folder, restart):
    async with Society(folder, load_settings(folder.settings), roles=[Role.LEARNING]) as society:
        learning, other = (
            society.agents["learning"],
            SocietyAgent(await society.context_for("vendor")),
        )
        other.serve(Done, done, {Role.LEARNING})
        await other.start()
        old_links = [learning.client, other.client]
        await restart()
        await until(lambda: all(link.lost.is_set() for link in old_links))
        await until(lambda: learning.client.is_up and other.client.is_up)
        await other.client.round_trip()
        answer = await request(learning.board, "vendor", Done(), Done)
        await other.stop()
    return answer


@pytest.mark.embedded
async def test_agents_redial_after_the_embedded_server_is_killed(folder):
    second = started(folder.path, "start", "--only", "directory")
    async with started(folder.path, "start", "--only", "directory") as first:

        async def restart():
            first.kill()
            await first.wait()
            await second.__aenter__()

        try:
            assert await _talk_across_restart(folder, restart) == Done()
        finally:
            await second.__aexit__(None, None, None)


@pytest.mark.embedded
@pytest.mark.usefixtures("prosody")
async def test_agents_redial_after_prosody_is_killed(folder, tmp_path):
    with Prosody(tmp_path / "own") as server:
        write_settings(folder.path, xmpp=server.settings)

        async def restart():
            server.__exit__()
            await asyncio.to_thread(server.__enter__)

        assert await _talk_across_restart(folder, restart) == Done()


async def test_the_event_loops_own_reports_quote_nothing(caplog):
    def fragile(query):
        raise ValueError(query)

    loop = asyncio.get_running_loop()
    loop.call_soon(fragile, "secret " + "query")
    loop.create_future().set_exception(ValueError("secret " + "query"))
    await until(lambda: len(caplog.records) == 2)
    log = "".join(Discreet().format(_fresh(record)) for record in caplog.records)
    caplog.clear()
    assert ("never retrieved" in log, "secret query" in log) == (True, False)
