"""A damaged data folder, a mistyped command, an odd request."""

import asyncio
import os
from dataclasses import replace

import pytest

from agents.runtime.agent import SocietyAgent
from agents.runtime.link import CannotLogIn
from agents.runtime.ports import PortTaken, listen
from agents.society import commands
from agents.society.errors import CannotStart
from agents.society.launcher import Society
from agents.society.settings import load_settings
from agents.society.xmpp.session import SASL
from agents.society.xmpp.stream import STREAMS
from scenarios.process import api_session, shopfolk
from tests.society.support import get, hits_page, post, shop, until

pytestmark = pytest.mark.embedded


async def test_emptied_files_are_made_again(folder):
    folder.create()
    for path in (folder.secret_path("owner.token"), folder.run / "xmpp.port"):
        path.write_text("\n")
    async with (
        Society(folder, load_settings(folder.settings)) as society,
        api_session(society.access | {"token": ""}) as api,
    ):
        await get(api, "/api/shops", 401)


async def test_a_damaged_key_is_named(folder):
    folder.create()
    folder.secret_path("localhost.pem").write_text("oops")
    with pytest.raises(CannotStart, match=r"localhost\.pem is damaged"):
        await Society(folder, load_settings(folder.settings)).__aenter__()


def test_a_wrong_host_is_not_blamed_on_the_port():
    with pytest.raises(PortTaken, match="no address of this machine"):
        listen("::1:", 0, 0, "[web] port")


async def test_a_mistyped_option_is_not_searched_for(tmp_path):
    status, text = await shopfolk("search", "tea", "--jsn", "--data", tmp_path)
    assert (status, "no option --jsn" in text) == (1, True)


def test_a_crashed_society_does_not_hide_the_running_demo(tmp_path, monkeypatch):
    for written, name in enumerate(("HOME", "DEMO_HOME")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "access.json").touch()
        os.utime(tmp_path / name / "access.json", (written, written))
        monkeypatch.setattr(commands, name, tmp_path / name)
    assert commands.running_folder(None) == tmp_path / "DEMO_HOME"


async def test_odd_requests_get_a_reason(api):
    async with api.post("/api/searches", data='{"query": 1e99999999999999999999}') as response:
        assert (response.status, (await response.json())["code"]) == (400, "invalid")
    async with api.put("/api/commands") as response:
        assert (response.status, response.headers["Allow"]) == (405, "POST")


@pytest.mark.crashes
async def test_a_crash_is_not_reported_as_a_stopped_society(folder, society, monkeypatch):
    monkeypatch.setattr(society.agents["privacy"], "obey", None)
    status, text = await shopfolk("say", "help", "--data", folder.path)
    assert (status, "went wrong" in text) == (1, True)


async def test_a_server_without_tls_is_named_and_gets_no_password(stage):
    received = asyncio.Queue()

    async def attend(reader, writer):
        writer.write(
            f"<s:stream xmlns:s='{STREAMS}' version='1.0'><s:features><mechanisms xmlns='{SASL}'>"
            "<mechanism>PLAIN</mechanism></mechanisms></s:features>".encode()
        )
        received.put_nowait(await reader.read())
        writer.close()

    context = await stage.context_for("learning")
    async with await asyncio.start_server(attend, "127.0.0.1", 0) as plain:
        server = replace(context.server, port=plain.sockets[0].getsockname()[1])
        with pytest.raises(CannotLogIn, match="offers no TLS"):
            await SocietyAgent(replace(context, server=server)).start()
        assert b"<auth" not in await received.get()


async def test_a_stop_during_a_search_is_told_to_those_who_wait(society, owner, api):
    released = asyncio.Event()

    async def hang(request):
        await released.wait()
        return hits_page("tea")

    async with shop(society, hang):
        privacy = society.agents["privacy"]
        in_chat = asyncio.create_task(owner.ask("search tea"))
        by_api = asyncio.create_task(post(api, "/api/searches", 503, query="cups"))
        await until(lambda: len(society.agents["vendor-mine"].board.conversations) == 2)
        await privacy.stop()
        assert "stopping" in await in_chat
        assert "stopping" in (await by_api)["error"]
        released.set()
