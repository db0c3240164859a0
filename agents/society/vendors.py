"""Keeps one vendor agent running for each module in the shops folder."""

import asyncio
import hashlib
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from agents.runtime.context import Context
from agents.runtime.database import UnusableDatabase
from agents.runtime.link import CannotLogIn
from agents.society.errors import CannotStart
from agents.vendor.agent import VendorAgent
from agents.vendor.discovery.folder import ShopFolder, shop_folder
from agents.vendor.fetching import Fetcher
from ontology.roles import vendor_name

POLL_SECONDS = 0.5
Stamp = tuple[int, int, int]
log = logging.getLogger("shopfolk.society")


class Vendors:
    def __init__(
        self, folder: Path, context_for: Callable[[str], Awaitable[Context]], fetcher: Fetcher
    ) -> None:
        self.agents: dict[Path, VendorAgent] = {}
        self._folder = shop_folder(folder)
        self._folder.listeners.append(self.reconcile)
        self._context_for = context_for
        self._fetcher = fetcher
        self._stamps: dict[Path, Stamp] = {}
        self._complaints: dict[Path, str] = {}
        self._reconciling = asyncio.Lock()

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await asyncio.shield(self.reconcile())

    async def reconcile(self) -> None:
        """Starts, reloads and stops agents until they match the folder."""
        async with self._reconciling:
            stamps = _stamps(self._folder)
            gone = [self.agents.pop(path) for path in self.agents.keys() - stamps.keys()]
            await asyncio.gather(*(agent.stop() for agent in gone))
            changed = [path for path in stamps if stamps[path] != self._stamps.get(path)]
            self._stamps = stamps
            await asyncio.gather(*map(self._adopt, changed))

    async def stop(self) -> None:
        self._folder.listeners.remove(self.reconcile)
        async with self._reconciling:
            await asyncio.gather(*(agent.stop() for agent in self.agents.values()))

    async def _adopt(self, path: Path) -> None:
        if path in self.agents:
            await self.agents[path].reload()
            return
        try:
            context = await self._context_for(vendor_name(_slug(path.name)))
            agent = VendorAgent(context, path, self._fetcher)
            await agent.start()
            self.agents[path] = agent
        except (CannotLogIn, CannotStart, UnusableDatabase, OSError) as error:
            del self._stamps[path]  # so that the next look at the folder tries again
            if self._complaints.get(path) != str(error):
                self._complaints[path] = str(error)
                log.warning("no agent for %s: %s", path.name, error)


def _stamps(folder: ShopFolder) -> dict[Path, Stamp]:
    stamps = {}
    for path in folder.files():
        with suppress(OSError):  # gone since it was listed
            stat = path.stat()
            stamps[path] = (stat.st_mtime_ns, stat.st_size, stat.st_ino)
    return stamps


def _slug(filename: str) -> str:
    """A name that is valid in a JID, and that no other file maps to."""
    slug = "-".join(re.findall(r"[a-z0-9]+", filename[: -len(".xml")].lower()))[:40]
    if filename == f"{slug}.xml":
        return slug
    return f"{slug}-{hashlib.sha256(filename.encode(errors='replace')).hexdigest()[:6]}".lstrip("-")
