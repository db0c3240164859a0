"""A fetcher for commands that run with no society, under the data folder's settings."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

from agents.runtime.outbound import Outbound
from agents.society.folder import DataFolder
from agents.society.settings import load_settings
from agents.vendor.fetching import Fetcher
from behaviours.clock import Clock


@contextmanager
def lone_fetcher(data: Path) -> Iterator[tuple[Fetcher, asyncio.Runner]]:
    """Yields the fetcher, and the loop that it runs on."""
    settings, stack = load_settings(DataFolder(data).settings), AsyncExitStack()
    with asyncio.Runner() as runner:
        try:
            outbound = runner.run(stack.enter_async_context(Outbound(settings.network)))
            fetcher = Fetcher(outbound, Clock(), settings.vendor)
            stack.push_async_callback(fetcher.close)
            yield fetcher, runner
        finally:
            runner.run(stack.aclose())
