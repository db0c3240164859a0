"""An API that needs the owner's keys: tokens, quotas, and where keys may go."""

from datetime import timedelta

import pytest
from aiohttp import web

from agents.society.launcher import Society
from agents.society.settings import load_settings
from scenarios.market.platforms import open_platform
from scenarios.process import api_session
from tests.society.support import add_module, get, hits_page, search, shop, statuses

pytestmark = pytest.mark.embedded
HOUR = timedelta(hours=1)


@pytest.fixture
async def ebay(folder, clock):
    async with open_platform("ebay-api", clock) as ebay:
        (folder.path / "keys.toml").write_text(ebay.keys())
        (folder.shops / "ebay.xml").write_text(ebay.module())
        yield ebay


def exchanges(ebay):
    return [(path.split("?")[0].rsplit("/")[-1], status) for path, status in ebay.requests]


async def status(api, query):
    return statuses(await search(api, query))["Mock Bay"]


async def test_ebay_gives_auctions_too_and_stands_apart(ebay, api, messages):
    await search(api, "(coffee*) under 15")
    (findings,) = (m.content for m in messages if hasattr(m.content, "shortfall"))
    assert (findings.separate, findings.shortfall) == (True, None)
    assert all(offer.price <= 15 for offer in findings.offers)
    kinds = {(offer.bids is None, offer.ends_at is None) for offer in findings.offers}
    assert kinds == {(True, True), (False, False)}
    assert await status(api, "unobtainium") == "no-hits"


async def test_a_token_is_kept_until_it_expires_or_is_refused(ebay, society, api, clock):
    for query, wait in (("tea", 0), ("coffee", 1), ("lamp", 1)):
        clock.advance(wait * HOUR)
        await society.settle()
        assert await status(api, query) == "ok"
    ebay.tokens.clear()
    assert await status(api, "backpack") == "ok"
    token, found = ("token", 200), ("search", 200)
    assert exchanges(ebay) == [token, found, found, token, found, ("search", 401), token, found]


async def test_missing_and_wrong_keys_are_named_and_mended_without_a_restart(ebay, folder, api):
    keys = folder.path / "keys.toml"
    keys.unlink()
    assert (await status(api, "tea"), exchanges(ebay)) == ("no-keys", [])
    keys.write_text("[https://")
    assert "keys.toml is not valid" in (await search(api, "tea"))["shops"][0]["detail"]
    keys.write_text(ebay.keys().replace("demo-secret", "wrong"))
    assert await status(api, "tea") == "bad-keys"
    keys.write_text(ebay.keys().replace('"]', '/"]').replace("\n", "\r\n"), "utf-8-sig")
    assert await status(api, "tea") == "ok"


async def test_a_quota_outlasts_a_restart_and_comes_back(ebay, folder, clock):
    (folder.shops / "ebay.xml").write_text(ebay.module().replace('calls="5000"', 'calls="2"'))
    seen = []
    for wait, queries in ((0, ["tea"]), (2, ["lamp", "coffee"]), (24, ["coffee", "tea"])):
        clock.advance(wait * HOUR)
        async with (
            Society(folder, load_settings(folder.settings), clock=clock) as society,
            api_session(society.access) as api,
        ):
            seen += [await status(api, query) for query in queries]
    assert seen == ["ok", "ok", "quota", "ok", "quota"]
    assert exchanges(ebay).count(("search", 200)) == 3


async def test_a_shared_module_gets_no_keys_for_its_own_host(ebay, society, api):
    def module(token_at, form_at):
        return f"""<shop name="Mine"><oauth action="{token_at}/identity/v1/oauth2/token"/>
        <form action="{form_at}/search?q={{query}}"/></shop>"""

    async with shop(society, lambda _: hits_page("a")) as requests:
        own = (society.folder.shops / "mine.xml").read_text().split('"')[5].removesuffix("/search")
        for token_at, form_at, outcome in (
            (own, own, "no-keys"),
            (ebay.url, own, "broken-module"),
            (own, ebay.url, "broken-module"),
        ):
            await add_module(society, module(token_at, form_at))
            assert sorted(statuses(await search(api, "tea")).values()) == [outcome, "ok"]
            assert any(one["trouble"] for one in (await get(api, "/api/shops"))["items"])
    assert not requests


@pytest.mark.parametrize("by", ["link", "redirect"])
async def test_a_token_does_not_follow_to_another_host(society, api, by):
    async with shop(society, lambda _: hits_page("b"), name="Other") as elsewhere:
        other = (society.folder.shops / "other.xml").read_text().split('"')[5]
        (society.folder.shops / "other.xml").unlink()

        def answer(request):
            if request.path == "/token":
                return web.json_response({"access_token": "t", "expires_in": 60})
            if by == "redirect":
                return web.Response(status=307, headers={"Location": other})
            return hits_page("a", after=f'<a id="next" href="{other}">next</a>')

        async with shop(society, answer, extra='<paging css="#next" attribute="href"/>') as own:
            source = (society.folder.shops / "mine.xml").read_text()
            url = source.split('"')[5].removesuffix("/search")
            (society.folder.path / "keys.toml").write_text(f'"{url}" = {{id = "a", secret = "b"}}')
            await add_module(
                society, source.replace("<form", f'<oauth action="{url}/token"/><form')
            )
            await search(api, "tea")
    assert own[-1].headers["Authorization"] == "Bearer t"
    assert elsewhere[-1].path == "/search"
    assert not any("Authorization" in request.headers for request in elsewhere)


async def test_robots_txt_does_not_close_an_api_that_gave_keys(ebay, api):
    ebay.robots = "User-agent: *\nDisallow: /"
    assert (await search(api, "lamp"))["hits"]
