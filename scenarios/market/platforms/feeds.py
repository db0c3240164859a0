"""A feed of deals as the Pepper sites write it, and a Google Merchant feed."""

from html import escape

from aiohttp import web

from scenarios.market.platforms.base import Platform, tagged
from scenarios.market.stalls import Lot


class _Feed(Platform):
    entrance = "/feed.xml"
    head = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'

    def routes(self) -> list[web.RouteDef]:
        return [web.get(self.entrance, self._feed)]

    def items(self) -> list[str]:
        raise NotImplementedError

    async def _feed(self, request: web.Request) -> web.Response:
        items = "".join(f"<item>{item}</item>\n" for item in self.items())
        feed = (
            '<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0"'
            ' xmlns:g="http://base.google.com/ns/1.0" xmlns:pepper="http://www.pepper.com/rss">'
            f"<channel><title>{self.name}</title>\n{items}</channel></rss>"
        )
        return tagged(request, feed, "application/rss+xml")


class DealFeed(_Feed):
    key, name, currency = "feed", "Schnäppchen-Spatz", "EUR"

    def items(self) -> list[str]:
        return [
            f"<title><![CDATA[{100 + lot.good.id % 400}° - {lot.good.title}]]></title>"
            f"<link>{self.url}/deals/{lot.id}</link>"
            f'<pepper:merchant name="Kranich" price="{str(lot.price).replace(".", ",")}€"/>'
            for lot in self.lots(self.stall.goods)
            if lot.was_price
        ]


class MerchantFeed(_Feed):
    key, name = "merchant", "Merlin Mercantile"

    def items(self) -> list[str]:
        return list(map(self._item, self.lots(self.stall.goods)))

    def _item(self, lot: Lot) -> str:
        fields = {
            "g:id": lot.id,
            "title": lot.good.title,
            "link": f"{self.url}/item/{lot.id}?utm_source=google",
            "g:brand": lot.good.brand,
            "g:gtin": lot.good.gtin,
            "g:price": f"{lot.was_price or lot.price} {self.currency}",
            "g:sale_price": lot.was_price and f"{lot.price} {self.currency}",
            "g:availability": "in_stock" if lot.in_stock else "out of stock",
            "g:condition": "new",
        }
        tags = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in fields.items() if text)
        return f"{tags}<g:shipping><g:price>{lot.shipping:.2f} USD</g:price></g:shipping>"
