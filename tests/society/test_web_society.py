"""The live view of the society, and the frame around it, in a real browser."""

import pytest
from playwright.async_api import expect

from agents.society.launcher import Society
from agents.society.settings import load_settings
from ontology.roles import USUAL_ROLES, Role
from scenarios.process import started
from tests.society.browsing import PHONE, logged_in
from tests.society.test_web_browser import browser, page, serious_faults  # noqa: F401

pytestmark = pytest.mark.embedded
COUNT_SPARKS = """() => {
  window.sparks = 0;
  new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    sparks += added.filter((node) => node.matches?.(".spark")).length;
  }).observe(document.getElementById("map"), { childList: true, subtree: true });
}"""


async def give_a_search(tab):
    await tab.get_by_label("Something to search for").fill("oolong")
    async with tab.expect_response("**/society/search"):
        await tab.keyboard.press("Enter")
    await expect(tab.locator("#trace")).to_contain_text("Search")


async def test_an_agent_in_another_process_is_followed_until_it_dies(folder, browser):  # noqa: F811
    roles = set(USUAL_ROLES) - {Role.LEARNING}
    async with (
        Society(folder, load_settings(folder.settings), roles=roles) as society,
        started(folder.path, "start", "--only", "learning") as process,
    ):
        tab = await logged_in(browser, society)
        await tab.goto("/society?agent=learning")
        await give_a_search(tab)
        await expect(tab.locator("#trace .lifelines")).to_contain_text("directory")
        await expect(tab.locator("#side")).to_contain_text("searches: 1")
        process.kill()
        await expect(tab.locator("#summary")).to_contain_text("learning is down")


async def test_an_idle_society_is_quiet_and_reduced_motion_has_no_sparks(demo, page):  # noqa: F811
    await page.emulate_media(reduced_motion="reduce")
    await page.goto("/society")
    await expect(page.locator("#trace")).to_contain_text("All quiet")
    await expect(page.locator("#map .node").first).to_be_visible()
    await page.evaluate(COUNT_SPARKS)
    await give_a_search(page)
    await expect(page.locator(".tenders .badge.good")).to_have_count(5)
    assert await page.evaluate("sparks") == 0
    await page.emulate_media(reduced_motion="no-preference")
    await give_a_search(page)
    await page.wait_for_function("() => sparks > 0")


async def test_a_phone_keeps_the_later_tabs_under_more(society, page):  # noqa: F811
    link, more = (
        page.get_by_role("link", name="Society", exact=True),
        page.get_by_role("button", name="More"),
    )
    await expect(link).to_be_visible()
    await expect(more).to_be_hidden()
    await page.set_viewport_size(PHONE)
    await expect(link).to_be_hidden()
    await more.press("Enter")
    assert await serious_faults(page) == []
    await link.click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Society")
