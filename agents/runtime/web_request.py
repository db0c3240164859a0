"""An HTTP request as a value, apart from the client so that modules need not import aiohttp."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    method: str = "GET"
    body: bytes | None = None
    headers: tuple[tuple[str, str], ...] = ()
    # The page is wanted as a browser shows it, once its scripts have run.
    rendered: bool = False
    # It goes to an API that gave the user keys, and so is no crawling for robots.txt to rule.
    keyed: bool = False
