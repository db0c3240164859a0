"""Watches, alerts and histories in words and as data."""

from datetime import datetime
from typing import Any

from agents.privacy.results import Block, Item, NumberedList
from agents.privacy.wording import counted, money, offer_details, wish_text
from agents.runtime.inspection import span
from ontology.alerts import Alert
from ontology.watching import History, PricePoint, Watch

_VERDICTS = {
    "too-early": "It is too early to say whether that is a good deal",
    "sold-out": "It is not to be had now",
    "lowest": "A good deal, and the lowest price seen",
    "good": "A good deal, under its usual price",
    "usual": "That is its usual price",
    "high": "Not a good deal: it is usually cheaper",
}


def watch_data(watch: Watch) -> dict[str, Any]:
    data = watch.model_dump(mode="json")
    offer = data["offer"] or {}
    return {
        **data.pop("terms"),
        **data,
        "paused": watch.state == "paused",
        "url": watch.urls[0] if watch.urls else None,
        "query": watch.wish and watch.wish.words,
        "price": offer.get("price"),
    }


def watch_item(watch: Watch, now: datetime) -> Item:
    terms = watch.terms
    details = [
        *(offer_details(watch.offer, now) if watch.offer else ()),
        len(watch.urls) > 1 and counted(len(watch.urls), "shop"),
        terms.below is not None and f"under {money(terms.below, terms.currency)}",
        terms.drop_percent is not None and f"drops of {terms.drop_percent:f}%",
        terms.lowest_in and f"lowest in {counted(terms.lowest_in, 'day')}",
        terms.every and f"every {span(terms.every)}",
        terms.until and f"until {terms.until:%Y-%m-%d %H:%M} UTC",
        watch.state != "active" and watch.state,
        watch.new_hits and counted(watch.new_hits, "new hit"),
        watch.problem and f"! {watch.problem}",
    ]
    title = wish_text(watch.wish) if watch.wish and not terms.title else watch.title
    return Item(watch.id, title, [detail for detail in details if isinstance(detail, str)])


def watch_blocks(heading: str, watch: Watch, now: datetime) -> list[Block]:
    blocks: list[Block] = [heading, NumberedList([watch_item(watch, now)])]
    if watch.candidates:
        options = [
            Item(number, money(candidate.amount, candidate.currency), [candidate.text])
            for number, candidate in enumerate(watch.candidates, 1)
        ]
        blocks += [f"Which is the price? Say: pick {watch.id} N", NumberedList(options)]
    return blocks


def alert_row(alert: Alert) -> list[str]:
    price = "" if alert.price is None else f"{money(alert.price, alert.currency)} at {alert.shop}"
    if alert.old_price is not None:
        price += f", was {money(alert.old_price, None)}"
    return [f"{alert.at:%d %b %H:%M}", alert.title, price, alert.why, alert.url or ""]


def appraisal_text(history: History, now: datetime) -> str:
    offer, appraisal = history.offer, history.appraisal
    text = f"{offer.title}: {offer_details(offer, now)[0]} at {history.shop}. "
    text += f"{_VERDICTS[appraisal.verdict]}."
    figures = {"lowest": appraisal.lowest, "usual": appraisal.usual, "highest": appraisal.highest}
    if appraisal.days and appraisal.lowest is not None:
        listed = ", ".join(f"{n} {money(v, None)}" for n, v in figures.items() if v is not None)
        text += f" Over {counted(appraisal.days, 'day')}: {listed}."
    return text


def point_row(point: PricePoint) -> list[str]:
    price = "" if point.price is None else money(point.price, point.currency)
    return [f"{point.at:%Y-%m-%d %H:%M}", price, "" if point.in_stock else "sold out"]
