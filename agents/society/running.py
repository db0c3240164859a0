"""Runs a society in the foreground until it is told to stop."""

import asyncio
import gc
import signal
import sys
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, TypeVar

import uvloop

from agents.privacy.agent import PrivacyAgent
from agents.privacy.doors.web.tickets import login_link
from agents.runtime.context import OWNER
from agents.runtime.logs import log_to_stderr
from agents.society.launcher import Society
from ontology.roles import Role

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    log_to_stderr()
    return uvloop.run(main)


async def until_signalled(
    launch: AbstractAsyncContextManager[Society], first_step: str, *, always_link: bool = False
) -> None:
    loop, main = asyncio.get_running_loop(), asyncio.current_task()
    assert main is not None

    def stop() -> None:
        if not main.cancelling():  # a second signal must not cut the shutdown short
            main.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        async with launch as society:
            gc.freeze()  # spares every later collection a walk through all that was imported
            gc.enable()
            print(await _banner(society, first_step, always_link), flush=True)
            await asyncio.Event().wait()


async def _banner(society: Society, first_step: str, always_link: bool) -> str:
    if not society.access:
        return f"Running {', '.join(society.agents) or 'no agents yet'}. Ctrl-C stops."
    xmpp = society.access["xmpp"]
    # What logs in is in the banner only where a person is reading it, not in a service's log.
    password = xmpp["password"] if sys.stdout.isatty() else f"see {society.folder.access}"
    way_in = "For a link that logs you in, run: shopfolk login"
    if always_link or sys.stdout.isatty():
        door = society.agents[Role.PRIVACY]
        assert isinstance(door, PrivacyAgent)
        link = await login_link(door, OWNER)
        way_in = f"Open this link, which logs you in once (shopfolk login gives another):\n  {link}"
    return f"""Shopfolk is ready. Ctrl-C stops it.

{way_in}

Or log in with any XMPP client:
  account   {xmpp["jid"]}
  password  {password}
  server    {xmpp["host"]}, port {xmpp["port"]}
  Profanity /connect {xmpp["jid"]} server {xmpp["host"]} port {xmpp["port"]} tls trust
Then write to {xmpp["assistant"]}: {first_step}

HTTP API    {society.access["web"]} (the token is in {society.folder.access})
Shops       {society.folder.shops}"""
