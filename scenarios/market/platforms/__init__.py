"""Made-up shops that answer in the shapes which each platform documents. None is the real thing.

Each is named after its module in the library: `open_platform("shopify", clock)`.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from behaviours.clock import Clock
from scenarios.market.market import serving
from scenarios.market.platforms.base import Platform
from scenarios.market.platforms.ebay import EbayApi
from scenarios.market.platforms.feeds import DealFeed, MerchantFeed
from scenarios.market.platforms.magento import Magento
from scenarios.market.platforms.shopify import Shopify
from scenarios.market.platforms.woocommerce import WooCommerce

PLATFORMS: dict[str, type[Platform]] = {
    kind.key: kind for kind in (Shopify, WooCommerce, Magento, DealFeed, MerchantFeed, EbayApi)
}


@asynccontextmanager
async def open_platform(key: str, clock: Clock) -> AsyncIterator[Platform]:
    platform = PLATFORMS[key](clock)
    async with serving(platform.app) as platform.url:
        yield platform
