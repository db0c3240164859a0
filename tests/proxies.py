from collections import namedtuple

import pytest
from aiohttp import web

from scenarios.proxies import LocalProxy

Seen = namedtuple("Seen", "path address port headers")


def needs(kind):
    if not LocalProxy.installed(kind):
        pytest.skip("needs real proxies (Debian: microsocks, tinyproxy-bin)")


def proxy(kind, login=None):
    needs(kind)
    return LocalProxy(kind, login)


def recording(answer):
    """A site with no robots.txt, and the list of what it has seen of its visitors."""
    seen = []

    async def handle(request):
        peer = request.transport.get_extra_info("peername")
        seen.append(Seen(request.path, *peer, request.headers))
        return web.Response(status=404) if request.path == "/robots.txt" else answer(request)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handle)
    return app, seen
