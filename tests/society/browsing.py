"""Headless Chromium, logged in to a society."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from agents.privacy.doors.web.tickets import login_link
from tests.society.support import add_module

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 375, "height": 760}


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        path = shutil.which("chromium")
        async with await playwright.chromium.launch(executable_path=path, args=FLAGS) as browser:
            yield browser


async def logged_in(browser, society, **options):
    address = society.access["web"]
    context = await browser.new_context(base_url=address, **{"viewport": DESKTOP} | options)
    context.set_default_timeout(15_000)
    page = await context.new_page()
    await page.goto(await login_link(society.agents["privacy"], "owner"))
    async with page.expect_navigation():
        await page.get_by_role("button", name="Log in").click()
    return page


async def search(page, words):
    await page.get_by_role("searchbox").fill(words)
    async with page.expect_navigation():
        await page.keyboard.press("Enter")


async def with_pictures(society):
    """Has the module of `support.shop` read each hit's picture too."""
    source = (society.folder.shops / "mine.xml").read_text()
    await add_module(
        society, source.replace("</hits>", '<image css="img" attribute="src"/></hits>')
    )
