"""Opens the demo shops, and a society that shops at them."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from ipaddress import ip_network
from pathlib import Path

from aiohttp import web

from agents.runtime.ports import listen
from agents.society.folder import DataFolder, write_atomically
from agents.society.launcher import Society
from agents.society.settings import Settings, load_settings
from agents.society.xmpp.server import LOOPBACK
from behaviours.clock import Clock
from ontology.acl import Envelope
from scenarios.car_city import DEMO_FILE, cars_csv
from scenarios.market.server import ShopServer
from scenarios.market.stalls import PER_DOLLAR, demo_stalls

DEMO_REQUESTS_PER_SECOND = 200
FIRST_DEMO_PORT = 8331  # fixed where free, so that links outlive a restart
Market = dict[str, ShopServer]


@asynccontextmanager
async def serving(app: web.Application, port: int = 0, host: str = LOOPBACK) -> AsyncIterator[str]:
    """Serves `app` on loopback, on `port` if that is free, and yields its address."""
    listener = listen(host, None, port, "the port")
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield f"http://{host}:{listener.getsockname()[1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def open_market(clock: Clock, seed: int = 0, first_port: int = 0) -> AsyncIterator[Market]:
    market = {stall.key: ShopServer(stall, clock) for stall in demo_stalls(seed)}
    async with AsyncExitStack() as stack:
        for offset, shop in enumerate(market.values()):
            port = first_port and first_port + offset
            shop.url = await stack.enter_async_context(serving(shop.app, port))
        yield market


def module_for(key: str, url: str) -> str:
    source = (Path(__file__).with_name("modules") / f"{key}.xml").read_text("utf-8")
    return source.replace(f"http://{key}.example", url)


class DemoSociety(Society):
    """A society with a module for each shop of `market`, for as long as it runs."""

    def __init__(
        self,
        folder: DataFolder,
        settings: Settings,
        market: Market,
        clock: Clock,
        tap: Callable[[Envelope], None] | None = None,
    ) -> None:
        super().__init__(folder, _admitting(settings, market), clock=clock, tap=tap)
        self.market = market
        # Holds the shops that a scenario opens later, until the agents have stopped.
        self.annex = AsyncExitStack()

    def prepare(self, stack: AsyncExitStack) -> None:
        stack.push_async_exit(self.annex)
        for key, shop in self.market.items():
            path = self.folder.shops / f"demo-{key}.xml"
            write_atomically(path, module_for(key, shop.url))
            stack.callback(path.unlink, missing_ok=True)
        cars = self.folder.catalogues / DEMO_FILE
        write_atomically(cars, cars_csv())
        stack.callback(cars.unlink, missing_ok=True)
        rates = self.folder.path / "rates-made-up-for-the-demo.txt"
        rows = [f"{currency} {rate}" for currency, rate in PER_DOLLAR.items()]
        write_atomically(rates, "\n".join([str(self.clock.now().date()), "base USD", *rows, ""]))
        stack.callback(rates.unlink, missing_ok=True)


def _admitting(settings: Settings, market: Market) -> Settings:
    """Only the demo shops are asked quickly. Any real shop in the folder keeps its polite pace."""
    allowed = (*settings.network.allow_private, ip_network(LOOPBACK))
    paces = {shop.url.removeprefix("http://"): DEMO_REQUESTS_PER_SECOND for shop in market.values()}
    return settings.model_copy(
        update={
            "network": settings.network.model_copy(update={"allow_private": allowed}),
            "vendor": settings.vendor.model_copy(update={"hosts": paces | settings.vendor.hosts}),
        }
    )


@asynccontextmanager
async def demo_society(folder: DataFolder) -> AsyncIterator[Society]:
    settings, clock = load_settings(folder.settings), Clock()
    async with (
        open_market(clock, first_port=FIRST_DEMO_PORT) as market,
        DemoSociety(folder, settings, market, clock) as society,
    ):
        yield society
