"""Searching, and acting on hits. A query travels only in a form's body, never in an address."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from aiohttp import web

from agents.privacy.actions import feedback, searching, taste
from agents.privacy.actions.declaration import validated
from agents.privacy.doors.web.formats import off_chat
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Notice, Visit
from agents.privacy.narrowing import Narrowing
from agents.privacy.wording import counted
from behaviours.errors import Setback
from ontology.progress import Progress
from ontology.taste import Ground

AT_A_TIME = 20
HitData = Mapping[str, Any]


@page("POST /searches")
async def search(visit: Visit) -> web.Response:
    found = await visit.data(searching.search, query=visit.form.get("query", ""))
    return visit.redirect(f"/searches/{found['id']}")


@page("POST /searches/live")
async def live(visit: Visit) -> web.StreamResponse:
    """A line of JSON for each step: markup for a shop, and at last a path or a problem."""
    arguments = validated(searching.SearchArguments, {"query": visit.form.get("query", "")})
    headers = {"Content-Type": "application/x-ndjson", "X-Accel-Buffering": "no"}
    response = web.StreamResponse(headers=headers)
    await response.prepare(visit.request)

    async def write(**line: str) -> None:
        await response.write(json.dumps(line).encode() + b"\n")

    async def tell(step: Progress) -> None:
        await write(html=visit.markup("progress.html", **step.model_dump(mode="json")))

    with suppress(ConnectionError):  # the browser has moved on
        try:
            found = await searching.follow(visit.caller, arguments, tell)
            await write(path=f"/searches/{found.id}")
        except Setback as setback:
            await write(problem=off_chat(setback.reason.text))
    return response


@page("GET /searches/{search}")
async def results(visit: Visit) -> web.Response:
    asked = visit.request.query
    narrowing = {name: asked[name] for name in Narrowing.model_fields if asked.get(name)}
    found = await visit.data(searching.recall, **visit.request.match_info, **narrowing)
    shown = visit.shown(AT_A_TIME)
    ranked = _by_product([hit for hit in found["hits"] if not hit["separate"]])
    separate = [hit for hit in found["hits"] if hit["separate"]]
    return visit.render(
        "results.html",
        found=found,
        narrowing=narrowing,
        products=ranked,
        separate=separate,
        shown=shown,
        more=max(len(ranked), len(separate)) > shown
        and visit.request.rel_url.update_query(shown=shown + AT_A_TIME),
    )


@page("POST /searches/{search}/{action:buy|browse|remove}")
async def react(visit: Visit) -> web.Response:
    # A row's own button stands for that row alone, whichever others are ticked.
    products = visit.form.getall("only", None) or visit.form.getall("hits", [])
    if not products:
        return visit.back("Tick the products that you want to remove.")
    hits = " ".join(products).split()
    await visit.run(
        feedback.feedback, **visit.request.match_info, **visit.filled("folded_to"), hit=hits
    )
    if visit.request.match_info["action"] != "remove":
        return visit.back()
    path = f"/searches/{visit.request.match_info['search']}/undo"
    return visit.back(Notice(f"Removed {counted(len(products), 'product')}.", path, {"hit": hits}))


@page("POST /searches/{search}/undo")
async def undo(visit: Visit) -> web.Response:
    await visit.run(feedback.undo, **visit.request.match_info, hit=visit.form.getall("hit", []))
    return visit.back("Brought back.")


@page("GET /searches/{search}/why/{hit}")
async def why(visit: Visit) -> web.Response:
    explained = await visit.data(taste.why, **visit.request.match_info)
    telling = taste.worth_telling([Ground(**ground) for ground in explained["grounds"]])
    return visit.render("why.html", **explained, telling=telling)


@page("GET /pictures/{sealed}")
async def picture(visit: Visit) -> web.Response:
    found = await visit.site.pictures.get(visit.request.match_info["sealed"])
    if found is None:
        return web.Response(status=404)
    headers = {"Cache-Control": "private, max-age=3600"}
    return web.Response(body=found.body, content_type=found.kind, headers=headers)


def _by_product(hits: Sequence[HitData]) -> list[list[HitData]]:
    """Each product's first hit, and then its others."""
    products = defaultdict(list)
    for hit in hits:
        products[hit["group"]].append(hit)
    return [[first, *sorted(others, key=_total)] for first, *others in products.values()]


def _total(hit: HitData) -> tuple[bool, str, Decimal]:
    compared = hit["converted"] or hit
    return hit["total"] is None, compared["currency"] or "", Decimal(compared["total"] or 0)


PAGES = (search, live, results, react, undo, why, picture)
