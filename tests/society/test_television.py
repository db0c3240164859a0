import aiohttp
import pytest
from playwright.async_api import expect

from scenarios.tv.server import television
from scenarios.tv.television import View, press
from tests.society.test_web_browser import browser, page  # noqa: F401

pytestmark = pytest.mark.embedded


@pytest.mark.parametrize(
    ("keys", "view"),
    [
        ("0UU", View(11)),
        ("0UUU", View(0)),
        ("9NDDQ", View(10)),
        ("1TDDQR", View(0, "teletext", 2, 1, reading=True)),
        ("1TXB", View(0, "teletext", 1)),
        ("3TT", View(2)),
    ],
)
def test_the_remote_control(keys, view):
    reached = View()
    for key in keys:
        reached = press(reached, key)
    assert reached == view


async def test_it_shops_from_the_catalogue_even_with_no_navigation_agent(demo):
    await demo.agents["navigation"].stop()
    async with television(demo.access) as url, aiohttp.ClientSession() as remote:

        async def shown(key):
            return await (await remote.post(url + "press", data={"key": key})).text()

        assert "312 products" in await shown("I")
        for _ in range(4):
            if "What now?" in (screen := await shown("Q")):
                break
        assert "add to the cart" in screen
        assert "Added to your cart" in await shown("2")
        assert "Weather" in await shown("T")
        assert (await (await remote.get(url + "advice")).json())["suggestions"] == []
        assert await shown("?") == "the remote control has no such key"
        assert (await remote.get(url.rsplit("/", 2)[0] + "/advice")).status == 404


async def test_a_viewer_is_taken_to_the_weather_with_no_press(society, page):  # noqa: F811
    await page.clock.install()
    async with television(society.access) as url:
        await page.goto(url)
        for key in "p9tx" * 8 + "ap":
            async with page.expect_response("**/advice"):
                await page.keyboard.press(key)
        for label in ("Nine", "Teletext", "Green"):
            await expect(page.locator("#status")).to_contain_text(f"Pressing {label}")
            await page.clock.run_for(3000)
        await expect(page.locator("#screen")).to_contain_text("morning mist")
        await page.keyboard.press("Backspace")
        await expect(page.locator("#screen")).to_contain_text("Index")
        await expect(page.locator("#status")).to_contain_text("brought you here")
