"""Pages that can be read, but must not be taken at their word."""

from contextlib import AsyncExitStack

import pytest
from aiohttp import web

from scenarios.market.shelf import Shelf, product_page
from scenarios.receivers import webhook
from tests.society.support import get, post
from tests.society.test_watching import DAY, HOUR, alerts, check, kinds, open_shelf, wait, watch

pytestmark = pytest.mark.embedded
RATES = "2027-03-01\n1 USD = 0.5 EUR"
BARE = "<title>Kettle a</title><main><h1>Kettle a</h1><p class=price>$100.00</p></main>"
AUCTION = """<title>Clock</title><h1>Clock</h1><p class=price>$70.00</p><p>3 bids</p>
<p>Ends: %s</p><button>Place bid</button>"""


class Moving(Shelf):
    """Also takes the step `to PATH`. Its home page features a cheap kettle."""

    def __init__(self):
        super().__init__()
        self.app.router.add_get("/", self.home)

    async def home(self, request):
        return web.Response(text=product_page("Kettle a", "19"), content_type="text/html")

    async def answer(self, request):
        if (step := self.steps[request.match_info["name"]]).startswith("to "):
            raise web.HTTPFound(step[3:])
        return await super().answer(request)


@pytest.fixture
async def shelf():
    async with open_shelf(Moving) as shelf:
        yield shelf


async def story(api, shelf, *steps, **terms):
    """The kinds of alert that each step brings."""
    await watch(api, shelf.stock("a", steps[0]), **terms)
    told, before = [], 0
    for step in steps:
        shelf.stock("a", step)
        found = await check(api)
        told.append(" ".join(kinds(found[before:])))
        before = len(found)
    return told


@pytest.mark.parametrize(
    ("step", "cause"),
    [("to /", "home page"), ("to /p/b", "Kettle b"), (product_page("Hose", "9"), "Hose")],
    ids=["home", "successor", "replaced"],
)
async def test_another_products_price_is_no_drop(society, api, shelf, step, cause):
    shelf.stock("b", "50")
    told = await story(api, shelf, "100", step, step, step, "100")
    assert told == ["", "", "", "problem", "problem"]
    assert cause in (await alerts(api))[0]["why"]


async def test_a_product_may_move_and_be_reworded(society, api, shelf):
    shelf.stock("new", product_page("Kettle a", "80"))
    assert await story(api, shelf, "100", "to /p/new") == ["", "price_drop"]
    shelf.stock("new", product_page("SALE: the kettle", "60"))
    assert kinds(await check(api)) == ["price_drop"] * 2


async def test_a_page_cut_short_is_no_restock(society, api, shelf):
    gone = "100 sold-out"
    told = await story(api, shelf, gone, BARE, BARE, gone, BARE, "100", gone, BARE, BARE, BARE)
    assert told == ["", "", "", "", "", "restock", "", "", "", "restock"]


async def test_the_order_of_parameters_makes_no_second_watch(society, api, shelf):
    url = shelf.stock("a", "100")
    assert await watch(api, f"{url}?a=1&b=2") == await watch(api, f"{url}?b=2&a=1")


async def test_a_target_in_another_currency_needs_a_rate(society, api, shelf):
    assert await story(api, shelf, "70", below="40 EUR") == [""]
    assert (await post(api, "/api/checks"))["failed"] == 1
    assert "no current rate to EUR" in (await get(api, "/api/watches/1"))["problem"]
    await post(api, "/api/rates", table=RATES)
    [alert] = await check(api)
    assert alert["why"] == "at or under your target of 80.00 USD (40 EUR)"


async def test_other_news_does_not_swallow_an_ending_and_no_digest_holds_it(
    society, api, shelf, clock
):
    await post(api, "/api/commands", text=f"digest {clock.now() + 12 * HOUR:%H:%M}")
    page = AUCTION % (clock.now() + HOUR / 2).isoformat(timespec="seconds")
    assert await story(api, shelf, page, below=80, every="1 year") == ["target"]
    async with webhook() as hook:
        await post(api, "/api/channels", url=hook.url)
        await wait(society, clock, HOUR / 12)
        assert (await hook.taken.get())["title"] == "Ending soon: Clock"
    assert kinds(await alerts(api)) == ["target", "ending"]


async def test_old_alerts_go_and_their_ids_are_not_used_again(society, api, shelf, clock):
    assert await story(api, shelf, "70", below=80) == ["target"]
    [old] = await alerts(api)
    await society.settle()
    await wait(society, clock, 367 * DAY)
    shelf.stock("a", "50")
    [new] = await check(api)
    assert new["id"] > old["id"]


async def test_many_shops_out_of_reach_share_a_notice(society, api):
    async with AsyncExitStack() as stack:
        for _ in range(6):
            shelf = await stack.enter_async_context(open_shelf())
            await watch(api, shelf.stock("a", "100"))
        await check(api)
    for _ in range(4):
        found = await check(api)
    assert ["connection may be down" in alert["why"] for alert in found] == [False, False, True]
