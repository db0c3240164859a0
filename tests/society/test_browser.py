"""Shops whose hits appear only once their scripts have run."""

import asyncio
import shutil

import pytest
from aiohttp import web

from agents.society.launcher import Society
from agents.society.settings import load_settings
from scenarios.process import api_session, write_settings
from tests.society.support import search, shop, statuses

pytestmark = pytest.mark.embedded
APP = """
document.cookie = "id=1";
fetch("/api" + location.search).then(r => r.json()).then(hit => {
  document.body.innerHTML = `<li><a href="/p">${hit.name}</a><b>$${hit.price}</b></li>`;
});
"""


@pytest.fixture
async def browsing(folder):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium (Debian: chromium)")
    write_settings(
        folder.path,
        vendor={"browser_hosts": ["127.0.0.1"], "requests_per_second": 1000},
        network={"allow_private": ["127.0.0.1/32"]},
        learning={"deadline_seconds": 60},
    )
    async with (
        Society(folder, load_settings(folder.settings)) as society,
        api_session(society.access) as society.api,
    ):
        yield society


def single_page_app(more=""):
    def answer(request):
        if request.path == "/api":
            return web.json_response({"name": request.query["q"], "price": "7.50"})
        if request.path == "/app.js":
            return web.Response(text=APP, content_type="text/javascript")
        page = f'<body><img src="/photo.png">{more}<script src="/app.js"></script>'
        return web.Response(text=page, content_type="text/html")

    return answer


async def test_a_page_is_read_after_its_scripts_with_the_same_manners(browsing):
    async with shop(browsing, single_page_app()) as requests:
        (hit,) = (await search(browsing.api, "thé"))["hits"]
    assert (hit["title"], hit["price"]) == ("thé", "7.50")
    assert [request.path for request in requests] == ["/robots.txt", "/search", "/app.js", "/api"]
    for request in requests:
        assert request.headers["User-Agent"].startswith("Shopfolk/")
        assert not {"Cookie", "Referer", "Origin"} & set(request.headers)


async def test_scripts_cannot_reach_an_address_that_is_not_allowed(browsing):
    connections = []
    inner = await asyncio.start_server(lambda *pair: connections.append(pair), "127.0.0.2")
    at = f"127.0.0.2:{inner.sockets[0].getsockname()[1]}"
    attempts = f"""<link rel="preconnect" href="http://{at}"><iframe src="http://{at}/"></iframe>
    <script>fetch("http://{at}/"); new WebSocket("ws://{at}/"); navigator.sendBeacon("http://{at}/");
    new Worker(URL.createObjectURL(new Blob(['fetch("http://{at}/")'])))</script>"""
    async with inner, shop(browsing, single_page_app(attempts)):
        assert statuses(await search(browsing.api, "tea")) == {"Mine": "ok"}
    assert not connections
