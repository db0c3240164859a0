"""Rate tables from the data folder and from a stand-in for the ECB."""

import pytest
from aiohttp import web

from agents.society.launcher import Society
from agents.society.settings import settings_from
from scenarios.market.market import serving
from scenarios.process import api_session
from tests.society.support import get, post
from tests.units.test_rate_files import ECB_XML

pytestmark = pytest.mark.embedded


async def test_the_demo_says_that_its_rates_are_made_up(demo, owner):
    assert "(rates-made-up-for-the-demo.txt)" in await owner.ask("search coffee")


async def test_files_count_at_once_and_a_bad_one_is_named(society, api):
    (society.folder.path / "eurofxref-daily.xml").write_text(ECB_XML)
    (society.folder.path / "Rates.csv").write_text("2027-02-28\n1 EUR = 2 USD", "utf-16")
    assert (await get(api, "/api/rates"))["table"]["rates"]["USD"] == "2"
    (society.folder.path / "Rates.csv").write_text("1 EUR = 2 USD")
    rates = await get(api, "/api/rates")
    assert rates["table"]["source"] == "eurofxref-daily.xml"
    assert "Rates.csv: the rate table cannot be used: it has no date" in rates["problems"][0]


async def test_the_ecb_is_asked_only_on_request_and_its_table_is_kept(folder, clock):
    asked = []

    async def daily(request):
        asked.append(request)
        return web.Response(text=ECB_XML, content_type="text/xml")

    def society(url, allowed):
        ports = {"web": {"port": 0}, "xmpp": {"port": 0}}
        table = {"learning": {"rates_url": url}, "network": {"allow_private": allowed}}
        return Society(folder, settings_from(ports | table, folder.settings), clock=clock)

    app = web.Application()
    app.router.add_get("/", daily)
    async with serving(app) as url:
        async with society(url, ["127.0.0.1/32"]) as first, api_session(first.access) as api:
            await post(api, "/api/searches", query="tea")
            assert not asked
            assert (await post(api, "/api/rates/update"))["table"]["source"] == "ECB"
        async with society(url, []) as second, api_session(second.access) as api:
            assert "private address" in (await post(api, "/api/rates/update", 503))["error"]
            assert (await get(api, "/api/rates"))["table"]["day"] == "2027-02-26"
    assert len(asked) == 1
