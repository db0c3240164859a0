"""The web app in a real browser."""

import asyncio
import shutil
from datetime import timedelta
from decimal import Decimal

import pytest
from aiohttp import web
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from tests.society.browsing import DESKTOP, PHONE, chromium, logged_in, search, with_pictures
from tests.society.support import get, hits_page, post, shop
from tests.society.test_watching import UNCLEAR, open_shelf

pytestmark = pytest.mark.embedded
expect.set_options(timeout=15_000)
TITLES = "#hits .hit h3"


@pytest.fixture
async def browser():
    if shutil.which("chromium") is None:
        pytest.skip("needs Chromium (Debian: chromium)")
    async with chromium() as browser:
        yield browser


@pytest.fixture
async def page(folder, running, browser):
    """Fails the test if a script crashes or the content security policy has to step in."""
    page, faults = await logged_in(browser, running), []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    assert not faults


async def press(page, name):
    await page.get_by_role("button", name=name, exact=True).first.click()


async def said(page, text):
    await expect(page.locator("#notices")).to_contain_text(text)


async def serious_faults(page):
    found = (await Axe().run(page)).response["violations"]
    return [
        (page.url, fault["id"], fault["nodes"][0]["html"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


async def test_searching_filtering_and_feedback(demo, page, api):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    await search(page, "coffee beans")
    before = await page.locator(TITLES).all_inner_texts()
    await page.wait_for_function("() => [...document.images].some(i => i.naturalWidth > 0)")

    for row in (0, 2):
        await page.locator("[name=hits]").nth(row).check()
    await press(page, "Remove selected")
    await said(page, "Removed 2 products")
    assert (await page.locator(TITLES).all_inner_texts())[:2] == [before[1], before[3]]
    await press(page, "Undo")
    await expect(page.locator(TITLES)).to_have_text(before)

    await page.locator("#shop").select_option("Larder & Lamp")
    await page.get_by_label("Sort by").select_option("Total price")
    await page.wait_for_url("**order=total*")
    totals = [Decimal(t.split()[0]) for t in await page.locator(".amount").all_inner_texts()]
    assert len(totals) == 20
    assert totals == sorted(totals)

    async with page.expect_popup() as opened, page.expect_response("**/buy"):
        await page.get_by_role("link", name="Buy").nth(5).click()
    await (await opened.value).wait_for_load_state()
    assert await (await opened.value).evaluate("[opener, document.referrer]") == [None, ""]
    leanings = (await get(api, "/api/profile"))["leanings"]
    await page.goto("/")
    await expect(page.get_by_text(leanings[0]["text"])).to_be_visible()
    assert all(url.startswith(demo.access["web"]) and "coffee" not in url for url in asked)


async def test_hits_arrive_by_shop_and_stay_put_under_the_pointer(society, page):
    may_answer = asyncio.Event()

    async def slowly(request):
        await may_answer.wait()
        return hits_page("tea late")

    async with (
        shop(society, lambda _: hits_page("tea early"), name="Quick"),
        shop(society, slowly, name="Slow"),
    ):
        await page.goto("/")
        await page.get_by_role("searchbox").fill("tea")
        await page.keyboard.press("Enter")
        early = page.get_by_role("link", name="tea early")
        await early.hover()
        await expect(page.locator("[data-shop=Slow]")).to_contain_text("waiting")
        place = await early.bounding_box()
        may_answer.set()
        await expect(page.get_by_role("link", name="Show the best first")).to_be_visible()
        await expect(page.get_by_role("link", name="tea late")).to_be_visible()
        assert await early.bounding_box() == place
        await page.mouse.move(0, 0)
        await expect(page.locator(TITLES)).to_have_count(2)


async def test_a_watch_raises_an_alert_and_no_page_has_a_serious_fault(demo, page, market, clock):
    faults = []

    async def examine():
        for size, scheme in ((DESKTOP, "light"), (PHONE, "dark")):
            await page.set_viewport_size(size)
            await page.emulate_media(color_scheme=scheme)
            faults.extend(await serious_faults(page))
            assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        await page.set_viewport_size(DESKTOP)

    await search(page, "burrwick travel grinder in stores")
    await page.locator("#shop").select_option("Larder & Lamp")
    await page.wait_for_url("**shop=*")
    good = int((await page.locator(f"{TITLES} a").first.get_attribute("href")).split("/")[-1])
    await page.get_by_role("link", name="Why this").first.click()
    await expect(page.locator(".why")).to_be_visible()
    await examine()
    await press(page, "Watch")
    await page.get_by_role("link", name="Show", exact=True).click()

    await page.get_by_label("Target price").fill("cheap")
    await press(page, "Save")
    await expect(page.get_by_role("alert")).to_contain_text("give a price")
    await page.get_by_label("Target price").fill("30")
    await press(page, "Save")
    await said(page, "Saved")

    clock.advance(timedelta(minutes=1))
    market["larder"].stall.changes[good] = {"price": Decimal("29.00"), "in_stock": True}
    await press(page, "Check now")
    await said(page, "Checked 1 page")
    await expect(page.locator(".chart")).to_contain_text("29.00")
    await expect(page.locator("[href='/alerts']")).to_have_attribute("data-count", "1")
    await examine()
    for path in ("/", "/watches", "/alerts"):
        await page.goto(path)
        await expect(page.get_by_text("Target reached")).to_be_visible()
        await examine()
    await page.goto("/")
    await expect(page.get_by_text("Target reached")).to_have_count(0)
    for path in (
        "/shops",
        "/shops/demo-larder.xml",
        "/you",
        "/you/channels",
        "/you/privacy",
        "/you/rates",
    ):
        await page.goto(path)
        faults.extend(await serious_faults(page))
    await press(page, "Log out")
    await expect(page.get_by_label("Token")).to_be_focused()
    await examine()
    assert faults == []


async def test_answering_which_price_is_right(society, page, api):
    async with open_shelf() as shelf:
        await page.goto("/watches")
        await page.get_by_label("A product's address").fill(shelf.stock("a", UNCLEAR % (30, 12)))
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("heading", name="Which price is right?")).to_be_visible()
        assert await serious_faults(page) == []
        await page.get_by_role("button", name="12 USD").click()
        await expect(page.locator(".chart")).to_be_visible()
    assert Decimal((await get(api, "/api/watches/1"))["price"]) == 12


async def test_importing_by_way_of_a_preview_and_exporting(society, page, api):
    async with open_shelf() as shelf:
        sheet = f"url;target\n{shelf.stock('a', '9')};7,50\nnot an address;3\n".encode()
        await page.goto("/watches/import")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": sheet}
        await page.get_by_label("A file").set_input_files(file)
        await press(page, "Preview")
        await expect(page.get_by_text("This would add 1 watch, and skip 1 row")).to_be_visible()
        assert await serious_faults(page) == []
        assert (await get(api, "/api/watches"))["items"] == []
        await press(page, "Add them")
        await expect(page.locator(".watch")).to_contain_text("target 7.50")
    await page.goto("/watches/import")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="watches.csv").click()
    assert "/p/a" in (await (await download.value).path()).read_text("utf-8")


async def test_by_keyboard_alone(demo, page):
    keys = page.keyboard
    await keys.press("Tab")
    await expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    await keys.press("/")
    await keys.type("oolong")
    async with page.expect_navigation():
        await keys.press("Enter")
    titles = await page.locator(TITLES).all_inner_texts()
    await keys.type("jj")
    await expect(page.locator(f"{TITLES} a").nth(1)).to_be_focused()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        await keys.press(key)
    await expect(page.locator(".why")).to_be_visible()
    await keys.press("r")
    await expect(page.locator(TITLES).nth(1)).to_have_text(titles[2])
    await expect(page.get_by_role("button", name="Undo")).to_be_focused()
    await keys.press("Enter")
    await expect(page.locator(TITLES)).to_have_text(titles)
    await keys.type("jw")
    await said(page, "Watching")


async def test_a_hostile_title_link_and_image_stay_inert(society, page):
    title = '<img src=x onerror="document.title=1"><script>document.title=1</script> tea'
    escaped = title.replace("<", "&lt;")
    listing = f"""<ul>
      <li><a href="/p/'onfocus='document.title=1">{escaped}</a><b>$5</b><img src="/a.png"></li>
      <li><a href="javascript:document.title=1">tea by script</a><b>$6</b></li></ul>"""

    def answer(request):
        if request.path == "/a.png":
            drawing = b"<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>"
            return web.Response(body=drawing, content_type="image/png")
        return web.Response(text=listing, content_type="text/html")

    async with shop(society, answer) as requests:
        await with_pictures(society)
        await page.goto("/")
        async with page.expect_response("**/pictures/*") as picture:
            await search(page, "tea")
        assert (await picture.value).status == 404
        await expect(page.locator(TITLES)).to_have_text([title])
        await page.locator(f"{TITLES} a").focus()
    assert await page.title() == "Results · Shopfolk"
    assert await page.locator("main script, [onerror], [onfocus], [href^=javascript]").count() == 0
    assert all("Shopfolk" in request.headers["User-Agent"] for request in requests)


async def test_a_newcomer_adds_a_shop_and_edits_its_module(society, market, page, api):
    await page.get_by_label("The shop's address").fill(market["larder"].url)
    await press(page, "Add shop")
    await expect(page.get_by_role("searchbox")).to_be_visible()
    await page.get_by_role("link", name="Shops", exact=True).click()
    await page.locator(".entry a").click()
    module = page.get_by_label("Module")
    text = await module.input_value()
    await page.get_by_label("Try it with").fill("tea")
    await module.fill(text + "<")
    await expect(page.locator("#preview .error")).to_be_visible()
    await module.fill(text.replace('<shop name="', '<shop name="My ', 1))
    await expect(page.locator("#preview")).to_contain_text("It works")
    await press(page, "Save")
    await said(page, "Saved")
    await society.vendors.reconcile()
    await society.settle()
    assert (await post(api, "/api/searches", query="tea"))["shops"][0]["name"].startswith("My ")


async def test_without_javascript(demo, browser):
    page = await logged_in(browser, demo, java_script_enabled=False)
    await search(page, "oolong")
    titles = await page.locator(TITLES).all_inner_texts()
    await press(page, "Remove")
    await expect(page.locator(TITLES).first).to_have_text(titles[1])
    await press(page, "Undo")
    await expect(page.locator(TITLES).first).to_have_text(titles[0])
    await press(page, "Watch this search")
    await expect(page.get_by_role("heading", level=1)).to_have_text("oolong")
