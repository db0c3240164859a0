"""Every HTTP request that leaves the society: its route, address rules, limits, no cookies."""

import socket
from dataclasses import dataclass
from typing import Any, Self

import aiohttp
from multidict import CIMultiDictProxy
from yarl import URL

from agents.runtime.addresses import permitted, permitted_unresolved
from agents.runtime.jobs import FOR_PAGE, PRIVATE_JOB
from agents.runtime.proxies import Proxy, proxy_for
from agents.runtime.settings import NetworkSettings
from agents.runtime.web_request import Request
from behaviours.errors import Failed, Refused
from ontology.privacy_levels import NO_PRIVATE_PROXY

PRODUCT_TOKEN = "Shopfolk"
USER_AGENT = f"{PRODUCT_TOKEN}/0.1 (self-hosted personal shopping assistant)"
MAX_BODY_BYTES = 16 * 10**6  # after decompression
TIMEOUT = aiohttp.ClientTimeout(total=30, sock_connect=10)
PROXY_TIMEOUT = aiohttp.ClientTimeout(total=30, sock_connect=20)  # Tor first builds a circuit
CONNECTIONS = 256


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
        self.settings = settings
        self._allowed = settings.allow_private
        self._proxied: dict[Proxy, aiohttp.ClientSession] = {}

    async def __aenter__(self) -> Self:
        self._direct = _session(
            aiohttp.TCPConnector(
                socket_factory=self._socket, resolver=aiohttp.ThreadedResolver(), limit=CONNECTIONS
            )
        )
        return self

    async def __aexit__(self, *exception: object) -> None:
        for session in (self._direct, *self._proxied.values()):
            await session.close()

    def private_proxy(self) -> Proxy:
        if self.settings.private_proxy is None:
            raise Refused("no-proxy", NO_PRIVATE_PROXY)
        return self.settings.private_proxy

    async def send(self, request: Request) -> Response:
        """One exchange. Redirects are the caller's to follow, since each hop has its own rules."""
        try:
            url = URL(request.url)
            async with self._session_for(url).request(
                request.method,
                url,
                data=request.body,
                headers=request.headers,
                allow_redirects=False,
            ) as response:
                body = await _read(response)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise _explained(error) from None
        return Response(response.status, response.headers, body, response.charset)

    def _session_for(self, url: URL) -> aiohttp.ClientSession:
        job, host, proxy = PRIVATE_JOB.get(), url.raw_host or "", self.settings.proxy
        if job:
            proxy = self.private_proxy()
        elif by_shop := self.settings.shop_proxies:
            proxy = proxy_for(host, URL(FOR_PAGE.get()).raw_host or "", by_shop, proxy)
        if proxy is None:
            return self._direct
        if host and not permitted_unresolved(host, self._allowed):
            raise _private_address(host)
        if job:
            return job.session(lambda: _session_through(proxy))
        if proxy not in self._proxied:
            self._proxied[proxy] = _session_through(proxy)
        return self._proxied[proxy]

    def _socket(self, address: tuple[Any, ...]) -> socket.socket:
        # Checked where the socket is made, so no name, redirect or second look-up gets past.
        family, kind, protocol, _, (host, *_) = address
        if not permitted(host, self._allowed):
            raise _PrivateAddress("private address")
        return socket.socket(family, kind, protocol)


def _session(
    connector: aiohttp.BaseConnector, timeout: aiohttp.ClientTimeout = TIMEOUT
) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": USER_AGENT},
        timeout=timeout,
        max_field_size=65536,  # large shops send security policies past the default 8 KB
    )


def _session_through(proxy: Proxy) -> aiohttp.ClientSession:
    from agents.runtime.tunnels import Tunnels

    return _session(Tunnels(proxy, CONNECTIONS), PROXY_TIMEOUT)


def _private_address(host: str) -> Failed:
    why = f"{host} is a private address; allow it under [network] allow_private"
    return Failed("private-address", why)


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
            return _private_address(error.host)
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
