import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta

from aiohttp import web

from agents.runtime.agent import SocietyAgent
from agents.vendor.commitments import FromMemory
from behaviours.contract_net import Bidder
from behaviours.registration import Registration, providers
from ontology.management import Service
from ontology.offers import Offer
from ontology.roles import Role
from ontology.sourcing import SHOP_SERVICE, Bid, Call, Findings
from scenarios.market.market import serving
from scenarios.person import Person

MODULE = """<shop name="{name}" currency="USD">
  <form action="{url}/search"><input name="q" value="{{query}}"/></form>
  {extra}
  <hits css="li"><title css="a"/><url css="a" attribute="href"/><price css="b"/></hits>
  <empty css=".none"/>
</shop>"""


async def until(condition):
    """For what no event announces. pytest's timeout bounds it."""
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


async def heard(queue, text):
    while text not in (found := await queue.get()).text:
        pass
    return found


async def post(api, path, status=200, **body):
    async with api.post(path, json=body) as response:
        assert response.status == status, await response.text()
        return await response.json()


async def get(api, path, status=200, **query):
    async with api.get(path, params=query) as response:
        assert response.status == status, await response.text()
        return await response.json()


async def search(api, query, **more):
    return await post(api, "/api/searches", query=query, **more)


def statuses(results):
    return {shop["name"]: shop["status"] for shop in results["shops"]}


async def person(society, name):
    server = society.network.server
    return Person(
        {
            "jid": f"{name}@{server.domain}",
            "password": await society.network.provision(name),
            "host": server.host,
            "port": server.port,
            "certificate": society.network.certificate,
        }
    )


def hits_page(*titles, after="", **response):
    items = "".join(f'<li><a href="/p/{title}">{title}</a><b>$5</b></li>' for title in titles)
    return web.Response(text=f"<ul>{items}</ul>{after}", content_type="text/html", **response)


async def add_module(society, source, name="mine"):
    (society.folder.shops / f"{name}.xml").write_text(source)
    await society.vendors.reconcile()
    await society.settle()


@asynccontextmanager
async def shop(society, handler, *, robots=None, extra="", name="Mine", host="127.0.0.1"):
    """A shop that answers as `handler` says. Yields the list of requests that it gets."""
    requests = []

    async def answer(request):
        requests.append(request)
        if request.path == "/robots.txt":
            return web.Response(status=404) if robots is None else web.Response(text=robots)
        response = handler(request)
        return await response if asyncio.iscoroutine(response) else response

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", answer)
    async with serving(app, host=host) as url:
        await add_module(society, MODULE.format(name=name, url=url, extra=extra), name.lower())
        yield requests


@asynccontextmanager
async def shop_with_terms(society, titles, **terms):
    """A vendor that answers every call with the present `titles`, and these terms of use."""
    now = society.clock.now()
    bid = Bid(site="apart", source="cached", age=timedelta(0), ready_by=now, requests=0, success=1)

    def commit(call):
        offers = [Offer(title=t, url=f"https://apart.example/p/{t}", price=5) for t in titles]
        return FromMemory(bid, Findings(offers=offers, fetched_at=now, **terms))

    vendor = SocietyAgent(await society.context_for("vendor-apart"))
    vendor.add(Registration(lambda: Service(name="Apart", type=SHOP_SERVICE)))
    vendor.add(Bidder(Call, commit, {Role.LEARNING, Role.MONITOR}))
    await vendor.start()
    try:
        while vendor.context.address not in await providers(vendor.board, SHOP_SERVICE):
            pass
        yield
    finally:
        await vendor.stop()
