"""Shops that say "no hits" in the way that a broken search would."""

from datetime import timedelta

import pytest
from aiohttp import web

from scenarios.market.market import serving
from tests.society.support import post, search, statuses
from tests.society.test_general_reading import TEAS, cards

pytestmark = pytest.mark.embedded
FORM = '<form action="/search"><input name="q"></form>'


@pytest.mark.parametrize(
    ("nothing", "broken"),
    [({"status": 404}, "not-found"), ({"status": 302, "headers": {"Location": "/"}}, "sent-away")],
)
async def test_no_hits_is_believed_only_while_the_search_works(
    society, api, clock, nothing, broken
):
    stock, asked = list(TEAS), []

    async def answer(request):
        if request.path == "/":
            return cards(TEAS, FORM, head="<title>Leaf</title>")
        asked.append(words := request.query.get("q", "?"))
        found = [title for title in stock if words in title.lower()]
        return cards(found, f"<h1>{words}</h1>") if found else web.Response(**nothing)

    app = web.Application()
    app.router.add_get("/", answer)
    app.router.add_get("/search", answer)
    async with serving(app) as url:
        stock += [f"{title} refill" for title in TEAS]
        control = (await post(api, "/api/shops", url=url))["words"]
        asked.clear()
        for query in ("zeppelin", "anvil"):
            assert statuses(await search(api, query)) == {"Leaf": "no-hits"}
        assert asked == ["zeppelin", control, "anvil"]
        stock.clear()
        clock.advance(timedelta(hours=2))
        await society.settle()
        assert statuses(await search(api, "tea")) == {"Leaf": broken}
