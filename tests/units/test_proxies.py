"""Routes out, through microsocks and tinyproxy."""

import asyncio
from contextlib import asynccontextmanager
from ipaddress import IPv4Address
from pathlib import Path

import pytest
from aiohttp import web
from hypothesis import given, seed
from hypothesis import strategies as st

from agents.runtime.addresses import permitted, permitted_unresolved
from agents.runtime.jobs import job
from agents.runtime.outbound import Outbound
from agents.runtime.proxies import proxy_for
from agents.runtime.settings import NetworkSettings
from agents.runtime.web_request import Request
from agents.society.errors import CannotStart
from agents.society.settings import settings_from
from agents.vendor.fetching import Fetcher
from agents.vendor.settings import VendorSettings
from behaviours.clock import Clock
from behaviours.errors import Setback
from scenarios.market.market import serving
from tests.proxies import proxy, recording

KINDS = pytest.mark.parametrize("kind", ["socks5", "http"])


@asynccontextmanager
async def fetching(allow_private=("127.0.0.1/32",), **network):
    async with Outbound(NetworkSettings(allow_private=allow_private, **network)) as outbound:
        fetcher = Fetcher(outbound, Clock(), VendorSettings(requests_per_second=1000))
        yield lambda url, *validators: fetcher.fetch(Request(url), validators)


@pytest.fixture
async def site():
    def answer(request):
        if "to" in request.query:
            raise web.HTTPFound(request.query["to"])
        return web.Response(text="page", headers={"ETag": '"you"', "Set-Cookie": "id=1"})

    app, seen = recording(answer)
    async with serving(app) as url:
        yield url, seen


async def failure(fetch):
    with pytest.raises(Setback) as caught:
        await fetch
    return caught.value.reason


@KINDS
async def test_pages_and_robots_go_through_the_proxy_which_looks_up_the_name(kind, site):
    url, seen = site
    with proxy(kind, ("me", "hunter2")) as way:
        async with fetching(proxy=way.url) as fetch:
            for path in ("/a", "/b"):
                fetched = await fetch(url.replace("127.0.0.1", "localhost") + path)
                assert fetched.page.body == b"page"
        assert "localhost" in way.log()
    assert [(s.path, s.address) for s in seen] == [
        (path, way.exit) for path in ("/robots.txt", "/a", "/b")
    ]
    assert len({s.port for s in seen}) == 1
    sent = {name for s in seen for name in s.headers}
    assert sent == {"Host", "User-Agent", "Accept", "Accept-Encoding"}


@KINDS
async def test_a_proxy_that_is_down_or_refuses_us_fails_closed(kind, site):
    url, seen = site
    with proxy(kind, ("me", "hunter2")) as way:
        async with fetching(proxy=way.url.replace("hunter2", "hunter3")) as fetch:
            refused = await failure(fetch(url))
    async with fetching(proxy=way.url) as fetch:
        down = await failure(fetch(url))
    assert "user and password" in refused.text
    assert "the proxy is down" in down.text
    assert "hunter" not in refused.text + down.text
    assert not seen


@KINDS
async def test_a_shop_that_is_gone_or_has_no_certificate_is_named(kind, site):
    async with serving(web.Application()) as gone:
        pass
    with proxy(kind) as way:
        async with fetching(proxy=way.url) as fetch:
            assert "cannot connect to 127.0.0.1" in (await failure(fetch(gone))).text
            plain = site[0].replace("http:", "https:")
            assert "TLS certificate" in (await failure(fetch(plain))).text


async def test_a_shops_proxy_also_holds_where_it_redirects_to(site):
    url, seen = site
    named = url.replace("127.0.0.1", "localhost")
    with proxy("http") as way:
        async with fetching(shop_proxies={"localhost": way.url}) as fetch:
            await fetch(f"{named}/moved?to={url}/there")
            await fetch(f"{url}/other")
    assert {s.address for s in seen[:-1]} == {way.exit}
    assert [(s.path, s.address) for s in seen[-2:]] == [
        ("/there", way.exit),
        ("/other", "127.0.0.1"),
    ]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "localhost.", "127.1", "2130706433"])
async def test_private_addresses_are_refused_though_the_proxy_is_on_loopback(site, host):
    url, seen = site
    with proxy("socks5") as way:
        async with fetching(allow_private=(), proxy=way.url) as fetch:
            assert (await failure(fetch(url.replace("127.0.0.1", host)))).code == "private-address"
    assert not seen


@seed(1)
@given(st.integers(0, 2**32 - 1))
def test_every_spelling_of_an_address_is_judged_alike(number):
    address = IPv4Address(number)
    octal = ".".join(f"0{part:o}" for part in address.packed)
    for spelling in (str(address), f"{address}.", str(number), hex(number), octal):
        assert permitted_unresolved(spelling, ()) == permitted(str(address), ())


def test_local_names_are_known_by_their_look():
    local = ["nas", "nas.local", "a.b.internal.", "router.home.arpa", "x.localhost", "::1"]
    assert not any(permitted_unresolved(name, ()) for name in local)
    assert all(permitted_unresolved(name, ()) for name in ("shop.example", "1.example", "a.onion"))


@asynccontextmanager
async def asking_for_credentials(way):
    """Stands before microsocks, and like Tor takes any credentials. Yields those it was given."""
    given = []

    async def carry(source, sink):
        while data := await source.read(65536):
            sink.write(data)
        sink.close()

    async def serve(reader, writer):
        assert 2 in (await reader.read(257))[2:]
        writer.write(b"\x05\x02")
        given.append(await reader.read(513))
        back, onward = await asyncio.open_connection("127.0.0.1", way.port)
        onward.write(b"\x05\x01\x00")
        await back.readexactly(2)
        writer.write(b"\x01\x00")
        await asyncio.gather(carry(reader, onward), carry(back, writer))

    async with await asyncio.start_server(serve, "127.0.0.1") as server:
        yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}", given


async def test_private_jobs_share_no_fetch_connection_credentials_or_etag(site):
    url, seen = site

    async def one_job():
        async with job(private=True):
            return [await fetch(url + path, ("If-None-Match", '"you"')) for path in ("/a", "/b")]

    with proxy("socks5") as way:
        async with (
            asking_for_credentials(way) as (address, credentials),
            fetching(private_proxy=address, shop_proxies={"127.0.0.1": "direct"}) as fetch,
        ):
            answers = await asyncio.gather(one_job(), one_job())
    assert not any(fetched.validators for answer in answers for fetched in answer)
    assert not any("If-None-Match" in s.headers for s in seen)
    assert {s.address for s in seen} == {way.exit}
    assert len({s.port for s in seen if s.path == "/a"}) == len({s.port for s in seen}) == 2
    assert len(set(credentials)) == 2


async def test_a_private_job_takes_no_other_way_out(site):
    url, seen = site
    with proxy("http") as way:
        async with fetching(proxy=way.url) as fetch, job(private=True):
            assert "private_proxy is not set" in (await failure(fetch(url))).text
    assert not seen


def test_a_shops_entry_covers_its_subdomains_however_it_is_spelt():
    shops = {"https://WWW.Bücher.example/": "http://a:1", "own.xn--bcher-kva.example": "direct"}
    network = NetworkSettings(proxy="socks5h://b:2", shop_proxies=shops)

    def route(host, shop=""):
        found = proxy_for(host, shop, network.shop_proxies, network.proxy)
        return found and found.host

    assert route("xn--bcher-kva.example.") == route("img.xn--bcher-kva.example") == "a"
    assert route("cdn.example", "www.xn--bcher-kva.example") == "a"
    assert route("own.xn--bcher-kva.example") is None
    assert route("cdn.example", "own.xn--bcher-kva.example") == "b"
    assert route("notxn--bcher-kva.example") == "b"


@pytest.mark.parametrize(
    "network",
    [
        {"proxy": "socks4://me:hunter2@proxy.example:1080"},
        {"proxy": "proxy.example:1080:me:hunter2"},
        {"proxy": "http://me:hunter2@proxy.example"},
        {"proxy": "http://me:hunter2/x@proxy.example:1"},
        {"private_proxy": ["socks5://me:hunter2@proxy.example:1"]},
        {"shop_proxies": "http://me:hunter2@proxy.example:1"},
        {"shop_proxies": {"shop.example:8080": "http://me:hunter2@proxy.example:1"}},
    ],
)
def test_a_wrong_setting_is_named_without_its_password(network):
    with pytest.raises(CannotStart, match=r"\[network\] \w*prox") as caught:
        settings_from({"network": network}, Path("shopfolk.toml"))
    assert "hunter2" not in str(caught.value)


def test_settings_do_not_show_a_password():
    network = NetworkSettings(proxy="http://me:hunter%402@proxy.example:1")
    assert network.proxy.password == "hunter@2"
    assert "hunter" not in repr(network)
