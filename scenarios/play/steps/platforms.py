"""Shops that run on a known platform, each with its connector from the library."""

from agents.society.folder import write_atomically
from agents.vendor.keys import KEYS_FILE
from scenarios.market.platforms import PLATFORMS, open_platform
from scenarios.market.platforms.ebay import EbayApi
from scenarios.play.script import phrase
from scenarios.play.stage import Stage
from scenarios.play.steps.basic import save_module


@phrase(
    rf"an? ({'|'.join(PLATFORMS)}) shop is connected(, with its search closed|, with keys)?",
    f"a {' | '.join(PLATFORMS)} shop is connected (also: , with its search closed | , with keys)",
)
async def connect(stage: Stage, key: str, how: str) -> None:
    society = stage.society
    platform = await society.annex.enter_async_context(open_platform(key.lower(), society.clock))
    if "closed" in how.lower():
        platform.robots = "User-agent: *\nDisallow: /search"
    if "keys" in how.lower() and isinstance(platform, EbayApi):
        write_atomically(society.folder.path / KEYS_FILE, platform.keys())
    await save_module(stage, f"{platform.key}.xml", platform.module())
