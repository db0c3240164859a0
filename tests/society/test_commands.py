"""The `shopfolk` command, in real processes."""

import asyncio
import json
import signal
import stat
import sys

import pytest

from scenarios.market.market import module_for
from scenarios.person import Person
from scenarios.play.player import play
from scenarios.play.script import shipped
from scenarios.process import access, shopfolk, started
from tests.proxies import needs


@pytest.mark.embedded
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_the_demo_from_start_to_clean_stop(folder, stop):
    async with started(folder.path, "demo") as process:
        assert stat.S_IMODE(folder.access.stat().st_mode) == 0o600
        status, text = await shopfolk("search", "coffee", "-decaf", "--data", folder.path)
        assert (status, "without decaf from 5 shops" in text) == (0, True)
        _, text = await shopfolk("say", "open", "2", "--json", "--data", folder.path)
        assert json.loads(text)["hits"][0]["id"] == 2
        status, text = await shopfolk("start", "--data", folder.path)
        assert (status, "already running" in text, folder.access.exists()) == (1, True, True)
        process.send_signal(stop)
        assert await process.wait() == 0
    assert not folder.access.exists()
    status, text = await shopfolk("search", "coffee", "--data", folder.path)
    assert (status, "not running" in text) == (1, True)


async def test_agents_in_two_processes(folder, market):
    (folder.shops / "larder.xml").write_text(module_for("larder", market["larder"].url))
    async with (
        started(folder.path, "start", "--only", "directory,vendor"),
        started(folder.path, "start", "--only", "learning,privacy"),
        Person(access(folder.path)["xmpp"]) as owner,
    ):
        assert "at Larder & Lamp" in await owner.ask("search coffee")


@pytest.mark.embedded
async def test_a_misspelt_setting_is_named(folder):
    folder.settings.write_text("[vendor]\nrequest_per_second = 2\n")
    status, text = await shopfolk("start", "--data", folder.path)
    assert status == 1
    assert (
        '[vendor] request_per_second is not a setting; did you mean "requests_per_second"' in text
    )


@pytest.mark.parametrize("name", shipped())
async def test_each_shipped_scenario_passes(name, request):
    if "on Prosody" in shipped()[name].read_text():
        request.getfixturevalue("prosody")  # which skips where it is not installed
    if "socks5://proxy.example" in shipped()[name].read_text():
        needs("socks5")
    lines = []
    assert await play(shipped()[name], lines.append), "\n".join(lines)


async def test_a_scenario_repeats_and_its_seed_matters(tmp_path):
    dialogues = []
    for seed in (1, 1, 2):
        (tmp_path / "s").write_text(f"seed {seed}\nowner: search tea\n3 days pass\nowner: open 4")
        dialogues.append([])
        await play(tmp_path / "s", dialogues[-1].append)
    assert dialogues[0] == dialogues[1] != dialogues[2]


async def test_scenario_commands(tmp_path):
    assert (await shopfolk("scenario", "list"))[1].split()[0] == next(iter(shipped()))
    (tmp_path / "s").write_text('owner: search tea\nexpect "bicycle"')
    status, text = await shopfolk("scenario", "run", tmp_path / "s", "--diagram")
    assert (status, "FAILED at line 2" in text, "-->|" in text, "cfp Call" in text) == (
        1,
        *[True] * 3,
    )
    (tmp_path / "s").write_text("owner: help\nthe moon explodes")
    status, text = await shopfolk("scenario", "run", tmp_path / "s")
    assert (status, "line 2: cannot read" in text) == (1, True)


async def test_the_command_line_loads_no_society_until_it_needs_one():
    check = "import run_agents, sys; sys.exit(bool({'spade', 'pydantic'} & set(sys.modules)))"
    assert await (await asyncio.create_subprocess_exec(sys.executable, "-c", check)).wait() == 0
