"""A real chat client, typed at in tmux, holds the whole conversation."""

import asyncio
import os
import re
import shutil

import pytest


class Terminal:
    def __init__(self, home):
        self._tmux = ("tmux", "-u", "-S", str(home / "tmux"))
        self._environment = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}

    async def tmux(self, *arguments):
        process = await asyncio.create_subprocess_exec(
            *self._tmux, *arguments, env=self._environment, stdout=asyncio.subprocess.PIPE
        )
        return (await process.communicate())[0].decode()

    async def shows(self, pattern):
        for _ in range(400):
            screen = await self.tmux("capture-pane", "-p")
            if found := re.findall(pattern, screen, re.DOTALL):
                return found
            await asyncio.sleep(0.05)
        raise AssertionError(f"{pattern!r} is not on the screen:\n{screen.strip()}")

    async def type(self, line, then):
        await self.tmux("send-keys", "-l", line)
        await self.tmux("send-keys", "Enter")
        return await self.shows(then)


@pytest.fixture
async def profanity(tmp_path_factory):
    if not (shutil.which("profanity") and shutil.which("tmux")):
        pytest.skip("needs Profanity and tmux (Debian: profanity tmux)")
    terminal = Terminal(tmp_path_factory.mktemp("home"))
    await terminal.tmux("new-session", "-d", "-x", "220", "-y", "90", "profanity")
    yield terminal
    await terminal.tmux("kill-server")


async def test_search_open_search_and_inspect(demo, profanity):
    xmpp = demo.access["xmpp"]
    await profanity.shows("first time starting Profanity")
    connect = f"/connect {xmpp['jid']} server {xmpp['host']} port {xmpp['port']} tls trust"
    await profanity.type(connect, "Enter password")
    await profanity.type(xmpp["password"], "logged in successfully")
    await profanity.type(f"/msg {xmpp['assistant']} search coffee", "from 5 shops.*or more")
    await profanity.type("open 7", r"http://127\.0\.0\.1:\d+/item/")
    await profanity.type("search coffee", r"or more.*from 5 shops.*or more")
    first, second = await profanity.shows(r"from 5 shops:(.*?)Say:")
    assert re.findall(r"\d+\. [^·]+", first) != re.findall(r"\d+\. [^·]+", second)
    await profanity.type("/msg learning@localhost status", "feedback: 1")
    await profanity.type("/win 1", "first time starting Profanity")
    await profanity.type("/cmd exec behaviours learning@localhost/agent", "request Search")
