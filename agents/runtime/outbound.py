"""Every HTTP request that leaves the society: address rules, size and time limits, no cookies."""

import socket
from dataclasses import dataclass
from typing import Any, Self

import aiohttp
from multidict import CIMultiDictProxy
from yarl import URL

from agents.runtime.addresses import permitted
from agents.runtime.settings import NetworkSettings
from behaviours.errors import Failed

PRODUCT_TOKEN = "Shopfolk"
USER_AGENT = f"{PRODUCT_TOKEN}/0.1 (self-hosted personal shopping assistant)"
MAX_BODY_BYTES = 16 * 10**6  # after decompression
TIMEOUT = aiohttp.ClientTimeout(total=30, sock_connect=10)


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


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes
    encoding: str | None


class _PrivateAddress(OSError):
    pass


class Outbound:
    def __init__(self, settings: NetworkSettings) -> None:
        self._allowed = settings.allow_private

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                socket_factory=self._socket, resolver=aiohttp.ThreadedResolver(), limit=256
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": USER_AGENT},
            timeout=TIMEOUT,
            max_field_size=65536,  # large shops send security policies past the default 8 KB
        )
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._session.close()

    async def send(self, request: Request) -> Response:
        """One exchange. Redirects are the caller's to follow, since each hop has its own rules."""
        try:
            async with self._session.request(
                request.method,
                URL(request.url),
                data=request.body,
                headers=request.headers,
                allow_redirects=False,
            ) as response:
                body = await _read(response)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise _explained(error) from None
        return Response(response.status, response.headers, body, response.charset)

    def _socket(self, address: tuple[Any, ...]) -> socket.socket:
        # Checked where the socket is made, so no name, redirect or second look-up gets past.
        family, kind, protocol, _, (host, *_) = address
        if not permitted(host, self._allowed):
            raise _PrivateAddress("private address")
        return socket.socket(family, kind, protocol)


async def _read(response: aiohttp.ClientResponse) -> bytes:
    too_large = Failed("too-large", f"the page is larger than {MAX_BODY_BYTES // 10**6} MB")
    if (response.content_length or 0) > MAX_BODY_BYTES:
        raise too_large
    chunks, size = [], 0
    async for chunk in response.content.iter_any():
        size += len(chunk)
        if size > MAX_BODY_BYTES:
            raise too_large
        chunks.append(chunk)
    return b"".join(chunks)


def _explained(error: Exception) -> Failed:
    """aiohttp's own messages quote the address, and with it the query."""
    match error:
        case aiohttp.ClientConnectorError(os_error=_PrivateAddress()):
            why = f"{error.host} is a private address; allow it under [network] allow_private"
            return Failed("private-address", why)
        case aiohttp.ClientSSLError():
            return Failed("unreachable", f"{error.host} has no valid TLS certificate")
        case aiohttp.ClientConnectorDNSError():
            return Failed("unreachable", f"the name {error.host} was not found")
        case aiohttp.ClientConnectorError():
            return Failed("unreachable", f"cannot connect to {error.host}")
        case TimeoutError():
            return Failed("timeout", "the shop did not answer in time")
        case ValueError() | aiohttp.NonHttpUrlClientError():
            return Failed("bad-address", "that is not a valid http or https address")
        case _:
            return Failed("unreachable", "the shop broke off its answer")
