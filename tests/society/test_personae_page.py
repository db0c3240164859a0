import json

import pytest
from playwright.async_api import expect

from tests.society.support import get, post
from tests.society.test_web_browser import browser, page, press, said, serious_faults  # noqa: F401

pytestmark = pytest.mark.embedded


async def test_personae_are_made_rotated_exported_and_forgotten(page, api):  # noqa: F811
    page.on("dialog", lambda dialog: dialog.accept())
    await page.goto("/you/personae")
    await page.get_by_label("A new persona").fill("gifts")
    await press(page, "Start it")
    await said(page, 'You now shop as "gifts"')
    await post(api, "/api/commands", text="like low price")
    await page.reload()
    await page.get_by_label("Price: leans to low prices").check()
    await press(page, "Rotate")
    await said(page, "reaches it within the hour")
    await page.get_by_label("When").select_option("90")
    await press(page, "Rotate")
    await expect(page.get_by_text("About every 90 days, next")).to_be_visible()
    assert not await serious_faults(page)
    export = json.loads(await (await page.request.get("/you/personae/export")).text())
    assert len(export["personae"]) == 3

    await page.get_by_role("group", name="gifts until").get_by_text("Forget").click()
    await expect(page.get_by_role("heading", name="Forget “gifts until")).to_be_visible()
    assert len((await get(api, "/api/personae"))["items"]) == 3
    await press(page, "Forget for good")
    await said(page, "erased from every agent")
    assert [one["name"] for one in (await get(api, "/api/personae"))["items"]] == [
        "default",
        "gifts",
    ]
