"""Whatever a shop sends, it is named for what it is, and the rest of the society goes on."""

import gzip
from datetime import timedelta

import pytest
from aiohttp import web

from tests.society.support import add_module, hits_page, post, search, shop, statuses

pytestmark = pytest.mark.embedded
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
XML = {"<form ": '<form answer="xml" ', '<hits css="li">': '<hits xpath="//li">'}
JSON = {'<hits css="li">': '<hits json="$..hits[*]">'}


def sending(body, **response):
    return lambda _: web.Response(body=body, **response)


async def endless(request):
    response = web.StreamResponse()
    await response.prepare(request)
    try:
        while True:
            await response.write(b"<p>" * 100_000)
    except ConnectionError:
        return response


def bomb(_):
    return web.Response(body=gzip.compress(bytes(60 * 10**6)), headers={"Content-Encoding": "gzip"})


def loop(request):
    return web.Response(status=302, headers={"Location": f"{request.path}x"})


ANSWERS = {
    "oversized": (lambda _: web.Response(body=bytes(17 * 10**6)), {}, "too-large"),
    "endless": (endless, {}, "too-large"),
    "bomb": (bomb, {}, "too-large"),
    "loop": (loop, {}, "redirect-loop"),
    "deep html": (sending(b"<div>" * 200_000), {}, "unreadable"),
    "deep json": (sending(b"[" * 200_000), JSON, "unreadable"),
    "deep xml": (sending(b"<a>" * 9000 + b"</a>" * 9000), XML, "unreadable"),
    "entities": (
        sending(f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>'),
        XML,
        "unreadable",
    ),
}


async def edit(society, changes):
    source = (society.folder.shops / "mine.xml").read_text()
    for old, new in changes.items():
        source = source.replace(old, new)
    await add_module(society, source)


@pytest.mark.parametrize("kind", ANSWERS)
async def test_a_bad_answer_is_refused_in_a_search_a_reading_and_an_adding(society, api, kind):
    handler, changes, status = ANSWERS[kind]
    async with (
        shop(society, lambda _: hits_page("a"), name="Other"),
        shop(society, handler) as requests,
    ):
        await edit(society, changes)
        assert statuses(await search(api, "tea")) == {"Mine": status, "Other": "ok"}
        await post(api, "/api/shops/mine/check", query="tea")
        (society.folder.shops / "mine.xml").unlink()
        for path in ("/api/readings", "/api/shops"):
            async with api.post(path, json={"url": f"http://{requests[0].host}/"}) as response:
                assert response.status != 500
                assert (await response.json())["code"] in (status, "no-search")


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ({"status": 403}, "forbidden"),
        ({"status": 429}, "rate-limited"),
        ({"text": "<title>Just a moment...</title>"}, "bot-check"),
    ],
)
async def test_an_objection_rests_the_shop_twice_as_long_each_time(
    society, api, clock, answer, status
):
    async with shop(society, lambda _: web.Response(**answer)) as requests:
        for minutes, asked in ((0, 1), (4, 1), (2, 2), (9, 2), (2, 3)):
            clock.advance(timedelta(minutes=minutes))
            await society.settle()
            assert statuses(await search(api, "tea")) == {"Mine": status}
            assert len(requests) - 1 == asked


async def test_requests_share_one_connection(society, api):
    peers = set()

    def noting(request):
        peers.add(request.transport.get_extra_info("peername"))
        return hits_page("a")

    async with shop(society, noting):
        for query in ("tea", "coffee", "cocoa"):
            await search(api, query)
    assert len(peers) == 1
