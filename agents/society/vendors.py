"""Keeps one vendor agent running for each module in the shops folder."""

import asyncio
import hashlib
import logging
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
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
            with self._complaining(self._folder.path):
                stamps = _stamps(self._folder)
                known = self.agents.keys() | self._complaints.keys() - {self._folder.path}
                changed = [path for path in stamps if stamps[path] != self._stamps.get(path)]
                self._stamps = {path: stamps[path] for path in stamps.keys() - changed}
                await asyncio.gather(*map(self._dismiss, known - stamps.keys()))
                await asyncio.gather(*(self._adopt(path, stamps[path]) for path in changed))

    async def stop(self) -> None:
        self._folder.listeners.remove(self.reconcile)
        async with self._reconciling:
            await asyncio.gather(*(agent.stop() for agent in self.agents.values()))

    async def _dismiss(self, path: Path) -> None:
        with self._complaining(path):
            if agent := self.agents.pop(path, None):
                await agent.stop()

    async def _adopt(self, path: Path, stamp: Stamp) -> None:
        with self._complaining(path):
            if path in self.agents:
                await self.agents[path].reload()
            else:
                context = await self._context_for(vendor_name(_slug(path.name)))
                agent = VendorAgent(context, path, self._fetcher)
                await agent.start()
                self.agents[path] = agent
            self._stamps[path] = stamp  # until then, each look at the folder tries again

    @contextmanager
    def _complaining(self, path: Path) -> Iterator[None]:
        """One module's trouble must not end the care of the others. Each is logged once."""
        try:
            yield
        except Exception as error:
            if self._complaints.get(path) != repr(error):
                self._complaints[path] = repr(error)
                foreseen = isinstance(error, CannotLogIn | CannotStart | UnusableDatabase | OSError)
                log.warning("no agent for %s: %s", path.name, error, exc_info=not foreseen)
        else:
            self._complaints.pop(path, None)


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
