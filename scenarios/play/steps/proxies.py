"""Proxies, and whom a shop takes its visitors for."""

from agents.society.xmpp.server import LOOPBACK
from scenarios.play.script import phrase
from scenarios.play.stage import Stage, Unmet
from scenarios.play.steps.basic import narrate


@phrase(r"the prox(?:y goes|ies go) down", "the proxy goes down")
async def stop_proxies(stage: Stage) -> None:
    for proxy in stage.proxies:
        proxy.stop()
    narrate(stage, "the proxy goes down")


@phrase(
    r"expect (\w+) saw (this server|the proxy|nobody)",
    "expect larder saw this server | the proxy | nobody",
)
async def expect_visitor(stage: Stage, key: str, expected: str) -> None:
    """And nobody else, since the last such line."""
    shop = stage.shop(key)
    seen = {"this server" if address == LOOPBACK else "the proxy" for address in shop.visitors}
    shop.visitors.clear()
    told = " and ".join(sorted(seen)) or "nobody"
    stage.show(f"({shop.stall.name} saw {told})")
    if told != expected.lower():
        raise Unmet(f"it saw {told}")
