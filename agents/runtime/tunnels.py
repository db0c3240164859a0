"""Connections through a proxy. Imported only once one is needed."""

import secrets
import ssl
from http import HTTPStatus
from typing import Any

from aiohttp import ClientRequest, ClientTimeout
from aiohttp.connector import Connection
from aiohttp_socks import (
    ProxyConnectionError,
    ProxyConnector,
    ProxyError,
    ProxyTimeoutError,
    ProxyType,
)

from agents.runtime.proxies import Proxy
from behaviours.errors import Failed

# RFC 1928, section 6: general failure, no network, no host, refused, and time to live expired.
_SHOP_OUT_OF_REACH = (1, 3, 4, 5, 6)


class Tunnels(ProxyConnector):
    """An HTTP proxy is always asked to CONNECT, so it adds no header and answers from no cache."""

    def __init__(self, proxy: Proxy, limit: int) -> None:
        user, password = proxy.user, proxy.password
        if proxy.kind == "socks5" and user is None:
            # Tor gives other credentials another circuit (IsolateSOCKSAuth, on by default).
            # A server that wants none does not ask for them.
            user, password = secrets.token_hex(16), secrets.token_hex(16)
        kind = ProxyType[proxy.kind.upper()]
        super().__init__(proxy.host, proxy.port, kind, user, password, rdns=True, limit=limit)

    async def connect(self, req: ClientRequest, traces: Any, timeout: ClientTimeout) -> Connection:  # noqa: ASYNC109
        try:
            return await super().connect(req, traces, timeout)
        except (ProxyConnectionError, ProxyTimeoutError, ProxyError, OSError, EOFError) as error:
            raise _explained(error, req.url.host) from None


def _explained(error: Exception, host: str | None) -> Failed:
    """In our own words, which hold neither the proxy's address nor its credentials."""
    match error:
        case ProxyConnectionError():
            return Failed("proxy", "the proxy is down, and nothing is sent without it")
        case ProxyTimeoutError() | TimeoutError():
            return Failed("proxy", f"the proxy did not reach {host} in time")
        case ssl.SSLError():
            return Failed("unreachable", f"{host} has no valid TLS certificate")
        case ProxyError(error_code=int(code)) if code in _SHOP_OUT_OF_REACH or code >= 500:
            return Failed("proxy", f"the proxy cannot connect to {host}")
        case ProxyError(error_code=2 | HTTPStatus.FORBIDDEN):
            return Failed("proxy", f"the proxy's rules do not allow a tunnel to {host}")
        case ProxyError():
            return Failed("proxy", "the proxy refused us; check its kind, user and password")
        case _:
            return Failed("proxy", f"the proxy broke off the connection to {host}")
