"""A shop of plain product pages, each of which shows what it is told to."""

import json
from collections import Counter

from aiohttp import web

_CHALLENGE = "<title>Just a moment...</title><p>Checking your browser before you continue.</p>"


def product_page(name: str, step: str, filler: str = "") -> str:
    """`step` is a price, and perhaps a currency and `sold-out`."""
    price, *others = step.split()
    sold_out = "sold-out" in others
    currency = next((word for word in others if word.isupper()), "USD")
    offer = {
        "@type": "Offer",
        "price": price,
        "priceCurrency": currency,
        "availability": f"https://schema.org/{'OutOfStock' if sold_out else 'InStock'}",
    }
    product = {"@context": "https://schema.org", "@type": "Product", "name": name, "offers": offer}
    return (
        f'<!doctype html><html lang="en"><head><title>{name}</title>'
        f'<script type="application/ld+json">{json.dumps(product)}</script></head><body><main>'
        f'<h1>{name}</h1><p class="price">{price} {currency}</p>'
        f"{'<p>Sold out</p>' if sold_out else '<button>Add to cart</button>'}</main>"
        f"{filler}</body></html>"
    )


class Shelf:
    """`steps[name]` is what /p/name shows: a price, a whole page, `captcha` or `status 404`."""

    def __init__(self) -> None:
        self.url = ""
        self.steps: dict[str, str] = {}
        self.fetches: Counter[str] = Counter()
        self.app = web.Application()
        self.app.router.add_get("/p/{name}", self.answer)

    def stock(self, name: str, step: str) -> str:
        self.steps[name] = step
        return f"{self.url}/p/{name}"

    async def answer(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        self.fetches[name] += 1
        match (step := self.steps[name]).split():
            case ["status", status, *wait]:
                headers = {"Retry-After": wait[0]} if wait else None
                return web.Response(status=int(status), headers=headers)
            case ["captcha"]:
                page = _CHALLENGE
            case _:
                page = step if step.startswith("<") else product_page(f"Kettle {name}", step)
        return web.Response(text=page, content_type="text/html")
