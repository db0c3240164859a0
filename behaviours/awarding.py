"""Which bids for a search win, and when to call a second round."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from ontology.content import Reason
from ontology.sourcing import Bid, Call

STALE_BUT_USEFUL = timedelta(hours=1)


def feasible(bid: Bid, call: Call) -> bool:
    return bid.ready_by <= call.deadline and bid.age <= call.max_age


def left_out(bids: Mapping[str, Bid], call: Call) -> list[str]:
    """The bidders whose shop has no feasible bid at all."""
    served = {bid.site for bid in bids.values() if feasible(bid, call)}
    return [bidder for bidder, bid in bids.items() if bid.site not in served]


def loosened(call: Call, now: datetime) -> Call:
    """Older answers always do. More time is given only where nobody is waiting."""
    more_time = call.deadline - now if call.urgency == "background" else timedelta(0)
    return call.model_copy(
        update={
            "max_age": max(call.max_age, STALE_BUT_USEFUL) if not more_time else call.max_age,
            "deadline": call.deadline + more_time,
        }
    )


def rejections(bids: Mapping[str, Bid], call: Call) -> dict[str, Reason]:
    """A search should be wide, so every feasible shop wins, through its best bidder."""
    rejected: dict[str, Reason] = {}
    served: set[str] = set()
    for bidder, bid in sorted(bids.items(), key=lambda item: (*_merit(item[1]), item[0])):
        if not feasible(bid, call):
            text = "it cannot be asked again so soon"
            rejected[bidder] = Reason(code="busy", text=text, retry_at=bid.ready_by)
        elif bid.site in served:
            rejected[bidder] = Reason(code="duplicate", text="another agent serves this shop")
        else:
            served.add(bid.site)
    return rejected


def _merit(bid: Bid) -> tuple[int, float, datetime]:
    return bid.requests, -bid.success, bid.ready_by
