import re
from datetime import timedelta

import pytest
from playwright.async_api import expect

from ontology.catalogue import Reply
from ontology.shopping import Feedback
from tests.society import browsing
from tests.society.support import get, heard, post, search
from tests.society.test_web_browser import browser, page  # noqa: F401

pytestmark = pytest.mark.embedded
COUNTDOWN = timedelta(seconds=3)


@pytest.fixture(autouse=True)
def guide(demo):
    """So that a busy machine loses no suggestion."""
    demo.agents["privacy"].guide.moment = 30
    return demo.agents["privacy"].guide


async def become_a_regular(demo, api, visits=6):
    """Returns the usual product, and the options that led to it on each visit."""
    wanted, ways = [], []
    for visit in range(visits):
        turn = await post(api, "/api/dialogue", catalogue="car")
        ways.append([])
        while turn["step"] == "question":
            options = {option["key"]: option["digit"] for option in turn["options"]}
            wanted += [] if visit else list(options)[-1:]
            key = [key for key in wanted if key in options][-1]
            ways[-1].append((key, options[key]))
            turn = await post(api, "/api/dialogue/answers", said=str(options[key]))
        for key in ("buy", "yes"):
            await post(api, "/api/dialogue/answers", key=key)
        if visit == 5 < visits - 1:
            demo.clock.advance(timedelta(minutes=2))  # the tree is grown again
            await demo.settle()
    await post(api, "/api/navigation", autopilot=True)
    return turn["product"]["name"], ways


async def open_the_usual(api, times=8):
    usual = (await search(api, "coffee"))["hits"][6]
    for _ in range(times):
        found = await search(api, "coffee")
        hit = next(hit for hit in found["hits"] if hit["url"] == usual["url"])
        await post(api, "/api/feedback", search=found["id"], hit=hit["id"], action="browse")
    assert hit["id"] != usual["id"]
    await post(api, "/api/navigation", autopilot=True)
    return usual


async def test_a_regular_reaches_their_product_with_no_press_and_no_further(
    demo, api, owner, clock, messages
):
    name, ways = await become_a_regular(demo, api, visits=14)
    assert ways[0] != ways[-1]
    messages.clear()
    said = await owner.ask("browse car")
    while "Autopilot: choosing" in said:
        clock.advance(COUNTDOWN)
        said = (await heard(owner.news, "Autopilot chose")).text
    assert re.search(f"{name}.*What now", said)
    assert re.search(r"You may want \d, buy it", said)
    assert all(m.content.by_autopilot for m in messages if isinstance(m.content, Reply))
    said = await owner.ask("7")
    assert "Which" in said
    assert "Autopilot" not in said
    assert (await get(api, "/api/navigation"))["devices"][0]["wrong"] == 1


async def test_any_line_stops_the_countdown(demo, api, owner, clock):
    await become_a_regular(demo, api)
    assert "Autopilot: choosing" in await owner.ask("browse car")
    await owner.ask("hang on")
    clock.advance(COUNTDOWN)
    await demo.settle()
    assert (await get(api, "/api/dialogue"))["remaining"] == 312
    assert (await get(api, "/api/navigation"))["devices"][0]["wrong"] == 1


async def test_a_keypad_shows_the_countdown_itself_and_acts_once(demo, api):
    await become_a_regular(demo, api)
    advice = (await post(api, "/api/dialogue", catalogue="car"))["navigation"]
    assert advice["countdown"]
    await post(api, "/api/autopilot/act", 409, turn=advice["turn"] - 1)
    assert (await post(api, "/api/autopilot/act", turn=advice["turn"]))["remaining"] < 312
    await post(api, "/api/autopilot/act", 409, turn=advice["turn"])
    assert (await post(api, "/api/autopilot/undo"))["remaining"] == 312


async def test_the_usual_hit_is_found_wherever_it_stands(demo, api, owner, clock, messages):
    usual = await open_the_usual(api)
    assert "coffee" not in " ".join(str(m.content) for m in messages if "navigation" in m.receiver)
    messages.clear()
    assert "Autopilot: choosing" in await owner.ask("search coffee")
    clock.advance(COUNTDOWN)
    assert usual["url"] in (await heard(owner.news, "Autopilot chose")).text
    assert not any(isinstance(message.content, Feedback) for message in messages)
    assert "hits for" in await owner.ask("undo")


async def test_a_silent_navigation_agent_holds_nobody_up(demo, api, guide):
    guide.moment = 0.01
    async with demo.agents["navigation"]._in_turn:
        assert (await search(api, "coffee"))["navigation"]["suggestions"] == []
        guide.moment = 1000  # it is not waited for again
        assert (await post(api, "/api/dialogue", catalogue="car"))["options"]
        assert demo.agents["privacy"].board.conversations
    await demo.settle()


async def test_the_web_counts_down_in_lists_and_in_the_catalogue(demo, api, page):  # noqa: F811
    usual = await open_the_usual(api)
    await page.clock.install()
    await browsing.search(page, "coffee")
    await expect(page.locator("#guide")).to_contain_text("Autopilot is choosing")
    await page.clock.run_for(3000)
    await expect(page.locator("#guide a:focus")).to_have_attribute("href", usual["url"])
    await page.keyboard.press("Backspace")
    await expect(page.locator("#guide")).to_contain_text("You may want")
    await page.goto(demo.access["web"] + "/you")
    await page.get_by_role("link", name="Autopilot", exact=True).click()
    await page.get_by_label("Make my usual choices").uncheck()
    await page.click("#save")
    await expect(page.locator("#notices")).to_contain_text("Saved")
    assert not (await get(api, "/api/navigation"))["autopilot"]

    name, ways = await become_a_regular(demo, api)
    await page.goto(demo.access["web"] + "/browse")
    await page.get_by_role("button", name="Start in").click()
    for _ in ways[-1]:
        await expect(page.locator("#guide .counting")).to_be_visible()
        async with page.expect_response("**/browse"):
            await page.clock.run_for(3000)
    await expect(page.locator("#dialogue h2")).to_contain_text(name)
    await page.keyboard.press("7")
    await expect(page.locator("#dialogue h2")).to_contain_text("Which")
    await page.get_by_role("status").get_by_role("button", name=name).click()
    await expect(page.locator("#dialogue h2")).to_contain_text(name)
