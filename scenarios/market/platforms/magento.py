"""Magento's GraphQL query `products`. It parses no GraphQL, and sends the same fields to all."""

import re
from typing import Any

from aiohttp import web

from scenarios.market.platforms.base import Platform
from scenarios.market.stalls import Lot


class Magento(Platform):
    key, name, currency = "magento", "Magpie Markt", "EUR"
    head = (
        '<script type="text/x-magento-init">{"*": {"Magento_PageCache/js/form-key-provider": {}}}'
        "</script>"
        '<script src="/static/version1/frontend/Magento/luma/requirejs/require.js"></script>'
    )

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/graphql", self._graphql)]

    async def _graphql(self, request: web.Request) -> web.Response:
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType
        asked = await request.json()
        variables = asked.get("variables", {})
        search, page = variables.get("search"), variables.get("page", 1)
        size = int(found[1]) if (found := re.search(r"pageSize: *(\d+)", asked["query"])) else 20
        if not isinstance(page, int):
            return _error("Int cannot represent non-integer value")
        if not isinstance(search, str):
            return _error("'search' or 'filter' input argument is required.")
        goods = self.stall.find(search)
        if goods and (page - 1) * size >= len(goods):
            return _error(
                f"currentPage value {page} specified is greater than the pages available."
            )
        items = list(map(self._item, self.lots(goods[(page - 1) * size :][:size])))
        return web.json_response(
            {"data": {"products": {"total_count": len(goods), "items": items}}}
        )

    def _item(self, lot: Lot) -> dict[str, Any]:
        prices = {
            "final_price": {"value": float(lot.price), "currency": self.currency},
            "regular_price": {"value": float(lot.was_price or lot.price)},
        }
        return {
            "name": lot.good.title,
            "sku": f"M-{lot.id}",
            "url_key": f"item-{lot.id}",
            "url_suffix": ".html",
            "stock_status": "IN_STOCK" if lot.in_stock else "OUT_OF_STOCK",
            "price_range": {"minimum_price": prices},
        }


def _error(message: str) -> web.Response:
    errors = [{"message": message, "path": ["products"]}]
    return web.json_response({"errors": errors, "data": {"products": None}})
