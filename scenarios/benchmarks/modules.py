"""The eBay and Amazon modules on saved result pages, served on loopback to a running society."""

import asyncio
import re
import tempfile
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from aiohttp import web

from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from ontology.offers import Offer
from scenarios.benchmarks.result_pages import LabelledPage, Score, labelled_pages, pairs, score
from scenarios.market.market import serving
from scenarios.process import api_session, write_settings

SHOPS = ("ebay", "amazon")


def run(data: Path) -> list[tuple[str, str]]:
    pages = [page for page in labelled_pages(data) if page.shop in SHOPS]
    read = list(zip(pages, asyncio.run(search_saved(pages)), strict=True))
    rows = []
    for shop in SHOPS:
        scores = [score(offers, page.items) for page, offers in read if page.shop == shop]
        total = sum(scores, Score())
        rows.append(
            (f"{shop}: item F1, {len(scores)} pages, {total.labelled} items", f"{total.f1:.3f}")
        )
    found = [pair for page, offers in read for pair in pairs(offers, page.items)]
    bids = [offer.bids == item.bids for offer, item in found if item.bids is not None]
    ends = [offer.ends_at is not None for offer, item in found if item.time_left]
    return [
        *rows,
        ("bids right", f"{sum(bids)} of {len(bids)}"),
        ("time left read", f"{sum(ends)} of {len(ends)}"),
    ]


async def search_saved(pages: Sequence[LabelledPage]) -> list[list[Offer]]:
    """One search, in a society that has a shop for each page."""

    async def answer(request: web.Request) -> web.Response:
        body = pages[int(request.match_info["number"])].page.body
        return web.Response(body=body, content_type="text/html", charset="utf-8")

    app = web.Application()
    app.router.add_get(r"/{number:\d+}/{path:.*}", answer)
    with tempfile.TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch))
        write_settings(folder.path, learning={"deadline_seconds": 60})
        async with serving(app) as url:
            for number, page in enumerate(pages):
                module = _module_for(page, f"{url}/{number}")
                (folder.shops / f"{page.name}.xml").write_text(module, "utf-8")
            async with (
                Society(folder, load_settings(folder.settings)) as society,
                api_session(society.access) as api,
                api.post("/api/searches", json={"query": "anything"}) as response,
            ):
                hits = (await response.json())["hits"]
    return [[_offer(hit) for hit in hits if hit["shop"] == page.name] for page in pages]


def _module_for(page: LabelledPage, url: str) -> str:
    """As a user in that country would edit it."""
    source = (files("agents.vendor.modules") / "library" / f"{page.shop}.xml").read_text("utf-8")
    source = re.sub(r'action="https://[^/]+', f'action="{url}', source)
    source = re.sub(r'<shop name="\w+"', f'<shop name="{page.name}"', source)
    return source.replace('currency="USD"', f'currency="{page.currency}"')


def _offer(hit: dict[str, object]) -> Offer:
    return Offer.model_validate({name: hit[name] for name in Offer.model_fields})
