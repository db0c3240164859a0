"""WooCommerce's Store API."""

from html import escape
from math import ceil
from typing import Any

from aiohttp import web

from scenarios.market.platforms.base import Platform, whole_number
from scenarios.market.stalls import Lot


class WooCommerce(Platform):
    key, name, currency = "woocommerce", "Wren Wares", "GBP"
    head = (
        '<meta name="generator" content="WooCommerce 9.4">'
        '<link rel="https://api.w.org/" href="/wp-json/">'
        '<link rel="stylesheet" href="/wp-content/plugins/woocommerce/assets/css/woocommerce.css">'
    )

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/wp-json/wc/store/v1/products", self._products)]

    async def _products(self, request: web.Request) -> web.Response:
        size, page = whole_number(request, "per_page", 10), whole_number(request, "page", 1)
        if not 1 <= size <= 100 or page < 1:
            error = {"code": "rest_invalid_param", "message": "Invalid parameter(s)"}
            return web.json_response(error | {"data": {"status": 400}}, status=400)
        piece = request.query.get("search", "").lower()
        found = [good for good in self.stall.goods if piece in good.title.lower()]
        totals = {"X-WP-Total": str(len(found)), "X-WP-TotalPages": str(ceil(len(found) / size))}
        lots = self.lots(found[(page - 1) * size :][:size])
        return web.json_response(list(map(self._product, lots)), headers=totals)

    def _product(self, lot: Lot) -> dict[str, Any]:
        pence = str(int(lot.price * 100))
        return {
            "id": lot.good.id,
            "name": escape(lot.good.title),
            "permalink": f"{self.url}/product/item-{lot.id}/",
            "sku": f"W-{lot.id}",
            "short_description": f"<p>By <b>{escape(lot.good.brand)}</b>.</p>",
            "on_sale": lot.was_price is not None,
            "prices": {
                "price": pence,
                "regular_price": str(int((lot.was_price or lot.price) * 100)),
                "sale_price": pence,
                "price_range": None,
                "currency_code": self.currency,
                "currency_minor_unit": 2,
            },
            "images": [],
            "is_in_stock": lot.in_stock,
        }
