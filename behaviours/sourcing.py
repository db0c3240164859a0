"""Gets offers from all shops: runs the contract net among their vendors."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from behaviours.awarding import left_out, loosened, rejections
from behaviours.contract_net import Tendering
from behaviours.errors import Failed
from behaviours.switchboard import Switchboard
from ontology.content import Reason
from ontology.management import Service
from ontology.offers import Offer
from ontology.product_pages import PageBid, PageCall, PageReading, PageReadings
from ontology.roles import name_of
from ontology.sourcing import Bid, Call, Findings, ShopReport, Wish

# Not worth a line in the answer: these shops were not meant.
_UNREPORTED = ("wrong-market", "duplicate")


@dataclass(frozen=True)
class Delivery:
    report: ShopReport
    offers: tuple[Offer, ...] = ()


# Hears of each shop as it is awarded or left out, and again as it delivers or fails.
Listener = Callable[[Delivery], None]


async def source_from(
    board: Switchboard,
    vendors: Mapping[str, str],
    call: Call,
    keep: Wish,
    tell: Listener = lambda _: None,
) -> list[Delivery]:
    """From these vendors, given with their shops' names, the offers that `keep` admits."""
    with Tendering(board, vendors, Bid, Findings) as tendering:
        bids = await tendering.call(call)
        if again := left_out(bids, call):
            call = loosened(call, board.clock.now())
            kept = {bidder: bid for bidder, bid in bids.items() if bidder not in again}
            bids = kept | await tendering.call(call, among=again)
        for bidder, reason in rejections(bids, call).items():
            tendering.reject(bidder, reason)
            del bids[bidder]

        async def outcome(bidder: str) -> Delivery | None:
            shop, findings = vendors[bidder], None
            if bidder in bids:
                tell(Delivery(ShopReport(name=shop, status="waiting")))
                findings = await tendering.award(bidder, call.deadline)
            if findings is not None:
                delivery = _delivered(shop, findings, keep)
            elif (reason := tendering.setbacks[bidder].reason).code in _UNREPORTED:
                return None
            else:
                delivery = _excused(shop, reason)
            tell(delivery)
            return delivery

        deliveries = await asyncio.gather(*map(outcome, vendors))
    return sorted(filter(None, deliveries), key=lambda delivery: delivery.report.name)


async def source_pages(
    board: Switchboard, readers: Collection[str], call: PageCall
) -> tuple[PageReading, ...]:
    """As many of the first pages as the best bidder has room for. Raises a `Setback` if none."""
    with Tendering(board, readers, PageBid, PageReadings) as tendering:
        if bids := await tendering.call(call):
            winner = min(bids, key=lambda bidder: (-bids[bidder].pages, bids[bidder].ready_by))
            if result := await tendering.award(winner, call.deadline):
                return result.readings
            raise tendering.setbacks[winner]
    nobody = Failed("unreachable", "the vendor agent is not running")
    raise next(iter(tendering.setbacks.values()), nobody)


def shop_names(services: Mapping[str, Service]) -> dict[str, str]:
    """Each vendor's shop, by a name that no other has."""
    uses = Counter(service.name for service in services.values())
    return {
        address: str(service.name) + (f" ({name_of(address)})" if uses[service.name] > 1 else "")
        for address, service in services.items()
    }


def may_serve(service: Service, wish: Wish) -> bool:
    """Spares the call, and so the query, to vendors that are sure to refuse it."""
    kind = service.properties.get("kind")
    return wish.kind is None or kind in (None, "both", wish.kind)


def _delivered(shop: str, findings: Findings, wish: Wish) -> Delivery:
    offers = tuple(offer for offer in findings.offers if wish.admits(offer))
    report = ShopReport(
        name=shop,
        status="partial" if findings.shortfall else "ok" if offers else "no-hits",
        detail=findings.shortfall,
        hits=len(offers),
        separate=findings.separate,
        sample=findings.sample,
        fetched_at=findings.fetched_at,
    )
    return Delivery(report, offers)


def _excused(shop: str, reason: Reason) -> Delivery:
    detail = "no answer by the deadline" if reason.code == "timeout" else reason.text
    return Delivery(ShopReport(name=shop, status=reason.code, detail=detail))
