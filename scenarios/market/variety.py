"""Small made-up shops on loopback, each with another way of being searched."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from urllib.parse import parse_qsl

from aiohttp import web

GOODS = {
    f"{make} {thing}": f"{10 + 7 * m + t}.50"
    for m, make in enumerate(("Walnut", "Copper", "Linen", "Café"))
    for t, thing in enumerate(("teapot", "lantern", "stool"))
}
FORM = '<form action="{base}/find"><input name="q"><button>Search</button></form>'
DECOYS = (
    '<form action="{base}/join" method="post"><input name="address" placeholder="Your email">'
    '<button>Subscribe</button></form><form action="{base}/login" method="post">'
    '<input name="user"><input type="password" name="secret"></form>'
    '<form action="{base}/join/alerts" role="search"><input type="search" name="keywords"></form>'
)
Fields = dict[str, str]


@dataclass
class SmallShop:
    """By default it has a plain search form, and shows products on its home page."""

    name: str = "Fern & Flint"
    base: str = ""
    head: str = ""
    header: str = FORM
    encoding: str = "utf-8"
    shows_goods: bool = True
    # The words of a search, from its fields. None makes the shop ignore the query.
    words: Callable[[Fields], str | None] = lambda fields: fields.get("q", "")
    whole_words: bool = False
    shortest: int = 0  # a shorter query is a bad request
    nothing: str = "<p>No results found.</p>"
    in_json: bool = False  # with prices in cents
    closed: tuple[str, ...] = ()  # paths that answer 403

    def __post_init__(self) -> None:
        self.requests: list[str] = []
        self.app = web.Application()
        self.app.router.add_route("*", "/{path:.*}", self.answer)

    async def answer(self, request: web.Request) -> web.Response:
        self.requests.append(f"{request.method} {request.raw_path}")
        path = request.path.removeprefix(self.base)
        if path in self.closed:
            raise web.HTTPForbidden
        if path in ("", "/") and request.path.startswith(self.base):
            return self._page("", self._cards(list(GOODS)[:6]) if self.shows_goods else "")
        if path.startswith("/find"):
            sent = await request.text() or request.raw_path.partition("?")[2]
            fields = dict(parse_qsl(sent, encoding=self.encoding)) | {"path": path[6:]}
            return self._results(self.words(fields))
        if path.startswith("/p/"):
            title = list(GOODS)[int(path[3:])]
            offer = f'<h1>{title}</h1><p class="price">£{GOODS[title]}</p>'
            return self._page(f"{title} | ", offer + "<button>Add to basket</button>")
        if path == "/opensearch.xml":
            return web.Response(text=_OPENSEARCH.format(self.base), content_type="text/xml")
        raise web.HTTPNotFound

    def _results(self, words: str | None) -> web.Response:
        if words is not None and len(words) < self.shortest:
            raise web.HTTPBadRequest

        def has(title: str) -> bool:
            within = title.lower().split() if self.whole_words else title.lower()
            return words is None or bool(words and all(w in within for w in words.lower().split()))

        found = list(filter(has, GOODS))
        if self.in_json:
            return web.json_response({"data": {"items": list(map(_as_json, found))}})
        return self._page("Search | ", self._cards(found) or self.nothing)

    def _cards(self, titles: list[str]) -> str:
        return "".join(
            f'<div class="card"><h3><a href="{self.base}/p/{list(GOODS).index(title)}">{title}</a>'
            f'</h3><span class="price">£{GOODS[title]}</span></div>'
            for title in titles
        )

    def _page(self, title: str, main: str) -> web.Response:
        name = escape(self.name)
        page = (
            f'<!doctype html><html lang="en"><head><title>{title}{name}</title>{self.head}</head>'
            f'<body><header><a href="{self.base}/">{name}</a>{self.header}</header>'
            f'<main class="goods">{main}</main></body></html>'
        ).replace("{base}", self.base)
        return web.Response(text=page, content_type="text/html", charset=self.encoding)


_OPENSEARCH = """<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
<Url type="application/x-suggestions+json" template="{0}/suggest?q={{searchTerms}}"/>
<Url type="text/html" template="{0}/find?q={{searchTerms}}&amp;page={{startPage?}}"/>
</OpenSearchDescription>"""
_SEARCH_ACTION = json.dumps(
    {
        "@type": "WebSite",
        "potentialAction": {"@type": "SearchAction", "target": {"urlTemplate": "/find/{term}"}},
    }
)
_POST_FORM = (
    '<form action="/find" method="post"><input type="hidden" name="mode" value="goods">'
    '<input type="hidden" name="csrf_token" value="one-visit"><select name="in">'
    '<option value="all">All<option value="7" selected>Stools</select><input name="what">'
    '<input type="submit" name="go" value="Search"></form>'
)


def _as_json(title: str) -> dict[str, object]:
    cents = int(GOODS[title].replace(".", ""))
    return {"productName": title, "link": f"/p/{list(GOODS).index(title)}", "price": cents}


def _posted(fields: Fields) -> str:
    whole = (fields.get("mode"), fields.get("in"), fields.get("go")) == ("goods", "all", "Search")
    return fields.get("what", "") if whole else ""


def small_shops() -> dict[str, SmallShop]:
    shopify = '<script src="//cdn.shopify.com/theme.js"></script>'
    return {
        "a plain form": SmallShop(header=DECOYS + FORM),
        "a posted form in Latin-1": SmallShop(header=_POST_FORM, words=_posted, encoding="latin1"),
        "a SearchAction": SmallShop(
            head=f'<script type="application/ld+json">{_SEARCH_ACTION}</script>',
            header="",
            words=lambda fields: fields["path"],
        ),
        "OpenSearch": SmallShop(
            head='<link rel="search" type="application/opensearchdescription+xml" '
            'href="/opensearch.xml">',
            header="",
        ),
        "JSON, in cents": SmallShop(in_json=True),
        "under a path": SmallShop(base="/stores/fern"),
        "no products on show": SmallShop(shows_goods=False, shortest=3),
        "no products, whole words only": SmallShop(shows_goods=False, whole_words=True),
        "its own words for no hits": SmallShop(nothing="<p>Our shelves came up bare.</p>"),
        "a blank page for no hits": SmallShop(nothing=""),
        "a platform with its API closed": SmallShop(head=shopify, closed=("/search/suggest.json",)),
    }
