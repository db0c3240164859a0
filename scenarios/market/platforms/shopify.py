"""Shopify's predictive search and its catalogue."""

import json
from typing import Any
from urllib.parse import urlencode

from aiohttp import web

from scenarios.market.platforms.base import Platform, tagged, whole_number
from scenarios.market.stalls import Lot

LAST_PRODUCT = 25_000


class Shopify(Platform):
    key, name, currency = "shopify", "Sparrow Supply", "GBP"
    head = (
        '<link rel="preconnect" href="https://cdn.shopify.com"><script>var Shopify = Shopify || {};'
        'Shopify.shop = "sparrow.myshopify.com"; Shopify.currency = {"active":"GBP","rate":"1.0"};'
        "</script>"
    )
    searchable_language = True

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/search/suggest.json", self._suggest),
            web.get("/products.json", self._products),
        ]

    async def _suggest(self, request: web.Request) -> web.Response:
        query, limit = request.query.get("q"), whole_number(request, "resources[limit]", 10)
        if not self.searchable_language:
            return _error(417, "Expectation Failed", "Unsupported buyer locale")
        if not query or not 1 <= limit <= 10:
            return _error(422, "Invalid parameter error", "Invalid q or limit")
        products = [
            _suggestion(lot, urlencode({"_pos": place, "_psq": query, "_ss": "e"}))
            for place, lot in enumerate(self.lots(self.stall.find(query)[:limit]), 1)
        ]
        return web.json_response({"resources": {"results": {"products": products}}})

    async def _products(self, request: web.Request) -> web.Response:
        limit, page = min(whole_number(request, "limit", 30), 250), whole_number(request, "page", 1)
        if page * limit > LAST_PRODUCT:
            return web.json_response({"errors": "Page * Limit exceeds the limit."}, status=400)
        lots = self.lots(self.stall.goods[(page - 1) * limit :][:limit])
        products = json.dumps({"products": list(map(_product, lots))})
        return tagged(request, products, "application/json")


def _error(status: int, message: str, description: str) -> web.Response:
    body = {"status": status, "message": message, "description": description}
    return web.json_response(body, status=status)


def _suggestion(lot: Lot, tracking: str) -> dict[str, Any]:
    return {
        "id": lot.good.id,
        "title": lot.good.title,
        "handle": f"item-{lot.id}",
        "url": f"/products/item-{lot.id}?{tracking}",
        "vendor": lot.good.brand,
        "available": lot.in_stock,
        "price": str(lot.price),
        "compare_at_price_min": str(lot.was_price or "0.00"),
        "variants": [],
    }


def _product(lot: Lot) -> dict[str, Any]:
    variant = {
        "id": 7000 + lot.good.id,
        "title": "Default Title",
        "sku": f"S-{lot.id}",
        "available": lot.in_stock,
        "price": str(lot.price),
        "compare_at_price": lot.was_price and str(lot.was_price),
    }
    return {
        "id": lot.good.id,
        "title": lot.good.title,
        "handle": f"item-{lot.id}",
        "vendor": lot.good.brand,
        "images": [],
        "variants": [variant],
    }
