"""What a shop sees of a persona at each level, through a real SOCKS server."""

import re
import shutil
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from agents.society.launcher import Society
from agents.society.settings import load_settings
from agents.vendor.keys import KEYS_FILE
from scenarios.market.market import serving
from scenarios.market.platforms import open_platform
from scenarios.process import api_session, write_settings
from tests.proxies import proxy, recording
from tests.society.browsing import with_pictures
from tests.society.mixing import mixnet
from tests.society.support import MODULE, add_module, get, post, search, statuses
from tests.society.test_browser import single_page_app
from tests.society.test_web_pages import PNG, page

pytestmark = pytest.mark.embedded
DIRECT = "127.0.0.1"
PRODUCT = """<script type="application/ld+json">{"@type": "Product", "name": "Tea",
"offers": {"@type": "Offer", "price": "5.00", "priceCurrency": "USD"}}</script><h1>Tea</h1>"""


def tracking(request):
    """Marks its visitors in every way that it can."""
    marks = {"ETag": '"you"', "Set-Cookie": "id=1"}
    if request.path == "/tea.png":
        return web.Response(body=PNG, headers=marks)
    picture = f"http://localhost:{request.url.port}/tea.png"
    hit = f'<ul><li><a href="/p">tea</a><b>$5</b><img src="{picture}"></li></ul>'
    text = hit if request.path == "/search" else PRODUCT
    return web.Response(text=text, content_type="text/html", headers=marks)


@pytest.fixture
def way():
    with proxy("socks5", ("me", "hunter2")) as way:
        yield way


@asynccontextmanager
async def shopping(folder, network, answer=tracking, tap=None, **vendor):
    """Yields a society with one shop, its API, and what the shop has seen."""
    app, seen = recording(answer)
    async with serving(app) as url:
        write_settings(
            folder.path,
            network={"allow_private": ["127.0.0.1/32"], **network},
            vendor={"requests_per_second": 1000, **vendor},
            learning={"deadline_seconds": 60, "rates_url": f"{url}/rates"},
        )
        async with (
            Society(folder, load_settings(folder.settings), tap=tap) as society,
            api_session(society.access) as api,
        ):
            society.url = url
            await add_module(society, MODULE.format(name="Mine", url=url, extra=""))
            yield society, api, seen


def visitors(seen):
    """Since the last time of asking."""
    addresses = {visit.address for visit in seen}
    seen.clear()
    return addresses


async def picture_path(api):
    return re.findall(r'src="(/pictures/.*?)"', await page(api, "/searches", query="tea"))[0]


async def test_private_searches_share_nothing_and_name_nobody(folder, way, messages, caplog):
    caplog.set_level("DEBUG")
    network = {"private_proxy": way.url}
    async with shopping(folder, network, tap=messages.append) as (_, api, seen):
        await search(api, "tea")
        assert visitors(seen) == {DIRECT}
        assert 'value="private"' in await page(api, "/you/privacy", level="private")
        assert (await get(api, "/api/privacy"))["level"] == "private"
        for words in ("tea", "tea", "green tea"):
            assert statuses(await search(api, words)) == {"Mine": "ok"}
        assert len({visit.port for visit in seen}) == 3
        assert not {"If-None-Match", "Cookie", "Referer"} & {h for v in seen for h in v.headers}
        assert visitors(seen) == {way.exit}

        await post(api, "/api/personae", name="other")
        await search(api, "green tea", persona="other")
        assert "If-None-Match" not in seen[0].headers
        assert visitors(seen) == {DIRECT}

        way.stop()
        [report] = (await search(api, "tea"))["shops"]
        assert "the proxy is down" in report["detail"]
        assert not seen
    [persona] = {m.content.persona for m in messages if type(m.content).__name__ == "SetLevel"}
    assert not any(persona in repr(m) for m in messages if m.receiver.startswith("vendor"))
    assert "hunter2" not in caplog.text + repr(messages)


async def test_watches_follow_their_personas_level_both_ways(folder, way):
    async with shopping(folder, {"private_proxy": way.url}) as (society, api, seen):
        await post(api, "/api/personae", name="other")
        for persona in ("default", "other"):
            await post(api, "/api/watches", url=f"{society.url}/p", persona=persona)
            await post(api, "/api/watches", query="tea", persona=persona)
            await post(api, "/api/privacy", level="private", persona=persona)
        await society.settle()
        seen.clear()
        for persona in ("default", "other", "default"):
            assert (await post(api, "/api/checks", persona=persona))["checked"] == 2
        assert len({visit.port for visit in seen}) == len(seen) >= 6
        assert not any("If-None-Match" in visit.headers for visit in seen)
        assert visitors(seen) == {way.exit}

        await post(api, "/api/privacy", level="standard")
        assert (await post(api, "/api/checks"))["checked"] == 2
        assert not any("If-None-Match" in v.headers for v in seen if v.path == "/p")
        assert visitors(seen) == {DIRECT}


async def test_a_rotated_persona_stays_private(folder, way):
    async with shopping(folder, {"private_proxy": way.url}) as (society, api, seen):
        await post(api, "/api/privacy", level="private")
        await post(api, "/api/personae/rotation", descriptor={})
        assert len((await get(api, "/api/personae"))["items"]) == 2
        await search(api, "tea")
        await post(api, "/api/watches", url=f"{society.url}/p")
        assert (await post(api, "/api/checks"))["checked"] == 1
        assert visitors(seen) == {way.exit}


async def test_everything_else_that_a_private_persona_fetches_takes_the_proxy(folder, way):
    async with shopping(folder, {"private_proxy": way.url}) as (society, api, seen):
        await with_pictures(society)
        await post(api, "/api/privacy", level="private")
        path = await picture_path(api)
        for line in ("read URL/p", "add shop URL", "check shop mine", "rates update"):
            seen.clear()
            await api.post("/api/commands", json={"text": line.replace("URL", society.url)})
            assert visitors(seen) == {way.exit}, line
        await post(api, "/api/personae", name="other", switch=True)
        for _ in range(2):  # the page is still open, and nothing of it is cached
            assert await (await api.get(path)).read() == PNG
            assert visitors(seen) == {way.exit}


@pytest.mark.parametrize("path", ["/api/me/forget", "/api/personae/forget"])
async def test_forgetting_the_only_persona_does_not_drop_the_level(folder, way, path):
    async with shopping(folder, {"private_proxy": way.url}) as (_, api, seen):
        await post(api, "/api/privacy", level="private")
        await post(api, path, confirm=True, **({"name": "default"} if "personae" in path else {}))
        seen.clear()
        await search(api, "tea")
        assert visitors(seen) == {way.exit}


async def test_a_shops_proxy_holds_for_its_pictures_on_another_host(folder, way):
    async with shopping(folder, {f'shop_proxies."{DIRECT}"': way.url}) as (society, api, seen):
        await with_pictures(society)
        assert await (await api.get(await picture_path(api))).read() == PNG
        assert visitors(seen) == {way.exit}


async def test_a_pages_scripts_take_the_route_of_their_own_job(folder, way):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium (Debian: chromium)")
    opened = shopping(folder, {"private_proxy": way.url}, single_page_app(), browser_hosts=[DIRECT])
    async with opened as (_, api, seen):
        for level, address in (("standard", DIRECT), ("private", way.exit)):
            await post(api, "/api/privacy", level=level)
            assert statuses(await search(api, "tea")) == {"Mine": "ok"}
            assert seen[-1].path == "/api"
            assert visitors(seen) == {address}


async def test_a_shop_that_knows_our_keys_is_not_asked_in_private(folder, way):
    async with (
        shopping(folder, {"private_proxy": way.url}) as (society, api, _),
        open_platform("ebay-api", society.clock) as ebay,
    ):
        (folder.path / KEYS_FILE).write_text(ebay.keys())
        await add_module(society, ebay.module())
        assert "keyed" not in statuses(await search(api, "tea")).values()
        await post(api, "/api/privacy", level="private")
        assert list(statuses(await search(api, "tea")).values()) == ["keyed"]


async def test_without_a_private_proxy_the_level_is_refused_and_so_are_its_requests(folder, way):
    async with shopping(folder, {"private_proxy": way.url}) as (_, api, _):
        await post(api, "/api/privacy", level="private")
    async with shopping(folder, {}) as (society, api, seen):
        assert statuses(await search(api, "tea")) == {"Mine": "no-proxy"}
        await post(api, "/api/watches", url=f"{society.url}/p")
        assert (await post(api, "/api/checks"))["failed"] == 1
        assert not seen
        await post(api, "/api/privacy", level="standard")
        refusal = await post(api, "/api/privacy", 409, level="private")
        assert "this server's address" in str(refusal)


async def test_an_own_door_sets_its_level_through_the_gateway(folder, way):
    async with (
        shopping(folder, {"private_proxy": way.url}) as (society, _, seen),
        mixnet(society) as net,
        api_session((await net.door("ann")).access) as anns,
    ):
        await post(anns, "/api/privacy", level="private")
        await search(anns, "tea")
        assert visitors(seen) == {way.exit}
