"""Expressions whose cost explodes are stopped, while other shops go on answering."""

import asyncio
from datetime import timedelta

import pytest
from aiohttp import web

from agents.vendor.modules import workers
from tests.society.support import add_module, heard, hits_page, search, shop, statuses, until

pytestmark = pytest.mark.embedded
LIST = "<ul>" + "<li><a href='/a'>A</a></li>" * 1000 + "</ul>"
RUNAWAYS = {
    "xpath": ('xpath="//*[count(//*[count(//*[count(//*) > 0]) > 0]) > 0]"', LIST),
    "css": ('css="li:has(~ li ~ li ~ li ~ li)"', LIST),
    "json": ('json="$..*..*..*..*..*..*..*..x"', "[" * 60 + "]" * 60),
    "json-match": ("""json="$[?match(@, '(a|aa)+')]" """, f'["{"a" * 5000}!"]'),
}


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(workers, "CPU_SECONDS", 0.6)


@pytest.mark.parametrize("kind", RUNAWAYS)
async def test_a_runaway_expression_is_ended_and_stalls_nobody(society, api, kind):
    expression, page = RUNAWAYS[kind]
    async with (
        shop(society, lambda _: hits_page("a"), name="Other"),
        shop(society, lambda _: web.Response(text=page)),
    ):
        source = (society.folder.shops / "mine.xml").read_text()
        await add_module(society, source.replace('<hits css="li">', f"<hits {expression}>"))
        assert statuses(await search(api, "tea")) == {"Mine": "too-costly", "Other": "ok"}
    assert workers._idle.qsize() == len(workers._workers)  # so none is still at work


async def test_a_regex_that_explodes_as_it_is_compiled_is_refused(society, owner):
    explosive = '<empty regex="(?:(?:(?:a|bc){1000}){1000}){1000}"/>'
    async with shop(society, lambda _: hits_page("a"), extra=explosive):
        await heard(owner.news, "could not be compiled")


async def test_a_feed_that_outlasts_one_search_is_there_for_the_next(society, api, clock):
    asked, sent = asyncio.Event(), asyncio.Event()

    async def slow(request):
        asked.set()
        await sent.wait()
        return hits_page("tea", "coffee")

    async with shop(society, slow, extra="<filter/>") as requests:
        source = (society.folder.shops / "mine.xml").read_text()
        await add_module(society, source.replace("{query}", "all"))
        first = asyncio.create_task(search(api, "tea"))
        await asked.wait()
        clock.advance(timedelta(seconds=10))
        assert statuses(await first) == {"Mine": "timeout"}
        sent.set()
        assert [hit["title"] for hit in (await search(api, "coffee"))["hits"]] == ["coffee"]
    assert [request.path for request in requests] == ["/robots.txt", "/search"]


async def test_a_catalogue_is_read_to_its_end_after_the_search_has_given_up(society, api, clock):
    sent = asyncio.Event()

    async def slow(request):
        number = int(request.query["q"])
        if number > 1:
            await sent.wait()
        return hits_page(f"tea {min(number, 4)}")

    async with shop(society, slow, extra='<filter/><paging pages="9"/>') as requests:
        source = (society.folder.shops / "mine.xml").read_text()
        await add_module(society, source.replace("{query}", "{page}"))
        first = asyncio.create_task(search(api, "tea"))
        await until(lambda: len(requests) == 3)
        clock.advance(timedelta(seconds=10))
        await first
        sent.set()
        await until(lambda: requests[-1].query["q"] == "5")
        assert (await search(api, "tea"))["shops"][0]["hits"] == 4
    assert [request.query["q"] for request in requests[1:]] == list("12345")
