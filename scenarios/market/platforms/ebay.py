"""eBay's token service and Browse search."""

import re
import secrets
from base64 import b64encode
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from aiohttp import web

from behaviours.clock import Clock
from scenarios.market.platforms.base import Platform, whole_number
from scenarios.market.stalls import Lot

CLIENT_ID, CLIENT_SECRET = "demo-client", "demo-secret"
TOKEN_SECONDS = 7200
_FILTER = re.compile(
    r"(?:buyingOptions:\{([A-Z_|]+)\})?(?:,price:\[\.\.([\d.]+)\],priceCurrency:USD)?"
)


class EbayApi(Platform):
    key, name = "ebay-api", "Mock Bay"

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self.tokens: dict[str, datetime] = {}
        self._auctions = replace(self.stall, auction=True)

    def keys(self) -> str:
        """What its user would put in keys.toml."""
        return f'["{self.url}"]\nid = "{CLIENT_ID}"\nsecret = "{CLIENT_SECRET}"\n'

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/identity/v1/oauth2/token", self._token),
            web.get("/buy/browse/v1/item_summary/search", self._search),
        ]

    async def _token(self, request: web.Request) -> web.Response:
        keys = b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if request.headers.get("Authorization") != f"Basic {keys}":
            return web.json_response({"error": "invalid_client"}, status=401)
        scope = "https://api.ebay.com/oauth/api_scope"
        if dict(await request.post()) != {"grant_type": "client_credentials", "scope": scope}:
            return web.json_response({"error": "invalid_request"}, status=400)
        token = f"v^1.1#i^1#{secrets.token_hex(8)}"
        self.tokens[token] = self.clock.now() + timedelta(seconds=TOKEN_SECONDS)
        grant = {"access_token": token, "expires_in": TOKEN_SECONDS}
        return web.json_response(grant | {"token_type": "Application Access Token"})

    async def _search(self, request: web.Request) -> web.Response:
        expires = self.tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if expires is None or expires <= self.clock.now():
            return _error(401, 1001, "Invalid access token")
        limit, offset = whole_number(request, "limit", 50), whole_number(request, "offset", 0)
        if not (query := request.query.get("q")) or "*" in query:
            return _error(400, 12001, "The call must have a valid 'q'")
        if not 1 <= limit <= 200 or offset % limit:
            return _error(400, 12006, "The 'limit' or 'offset' is not valid")
        filters = _FILTER.fullmatch(request.query.get("filter", ""))
        lots = self._found(query, *(filters.groups() if filters else (None, None)))
        answer: dict[str, Any] = {"total": len(lots), "limit": limit, "offset": offset}
        if not filters:
            answer["warnings"] = [{"errorId": 12002, "message": "The filter value is invalid."}]
        if offset + limit < len(lots):
            answer["next"] = str(request.url.update_query(offset=offset + limit))
        if shown := lots[offset:][:limit]:
            answer["itemSummaries"] = list(map(self._summary, shown))
        return web.json_response(answer)

    def _found(self, query: str, options: str | None, below: str | None) -> list[Lot]:
        lots = [
            (self._auctions if good.id % 3 == 0 else self.stall).lot(good, self.clock.now())
            for good in self.stall.find(query)
        ]
        lots = [lot for lot in lots if lot.bids is None or "AUCTION" in (options or "")]
        return [lot for lot in lots if below is None or lot.price <= Decimal(below)]

    def _summary(self, lot: Lot) -> dict[str, Any]:
        summary = {
            "itemId": f"v1|{lot.good.id}|0",
            "title": lot.good.title,
            "itemWebUrl": f"{self.url}/itm/{lot.good.id}?hash=item{secrets.token_hex(4)}",
            "conditionId": "3000" if lot.used else "1000",
            "shippingOptions": [
                {"shippingCostType": "FIXED", "shippingCost": _money(lot.shipping)}
            ],
        }
        if lot.ends_at is None:
            return summary | {"buyingOptions": ["FIXED_PRICE"], "price": _money(lot.price)}
        return summary | {
            "buyingOptions": ["AUCTION"],
            "currentBidPrice": _money(lot.price),
            "bidCount": lot.bids,
            "itemEndDate": f"{lot.ends_at:%Y-%m-%dT%H:%M:%S}.000Z",
        }


def _money(amount: Decimal) -> dict[str, str]:
    return {"value": f"{amount:.2f}", "currency": "USD"}


def _error(status: int, number: int, message: str) -> web.Response:
    return web.json_response({"errors": [{"errorId": number, "message": message}]}, status=status)
