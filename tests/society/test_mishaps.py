"""A damaged data folder, a mistyped command, an odd request."""

import os

import pytest

from agents.runtime.ports import PortTaken, listen
from agents.society import commands
from agents.society.errors import CannotStart
from agents.society.launcher import Society
from agents.society.settings import load_settings
from scenarios.process import api_session, shopfolk
from tests.society.support import get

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
