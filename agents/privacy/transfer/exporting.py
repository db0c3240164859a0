"""Watches and their histories as the text of a file."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import timedelta

from agents.privacy.transfer.cells import as_text
from ontology.watching import History, PastPrices, Watch, WatchPlan

FORMAT = "shopfolk-watches-1"
WATCH_COLUMNS = (
    *("id", "title", "url", "search", "without", "kind of shop", "market", "target", "currency"),
    *("drop percent", "lowest in days", "every", "until", "paused"),
    *("current name", "current price", "current currency"),
)
HISTORY_COLUMNS = ("watch", "title", "shop", "url", "time", "price", "currency", "in stock")
_UNITS = {"d": 86400, "h": 3600, "min": 60}


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Every cell is quoted, so a spreadsheet that splits at semicolons starts no cell in a text."""
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(rows)
    return out.getvalue()


def watch_row(watch: Watch) -> Sequence[object]:
    terms, wish, offer = watch.terms, watch.wish, watch.offer
    search = (wish.words, "\n".join(wish.without), wish.kind, wish.market) if wish else [""] * 4
    target = "" if terms.below is None else f"{terms.below:f}"
    return (
        watch.id,
        *(as_text(text or "") for text in (terms.title, " ".join(watch.urls), *search)),
        re.sub(r"\.\d{3}$", r"\g<0>0", target),  # 1.250 could be read as thousands
        terms.currency,
        terms.drop_percent,
        terms.lowest_in,
        terms.every and _period(terms.every),
        terms.until and terms.until.isoformat(),
        "yes" if terms.paused else "no",
        *((as_text(offer.title), offer.price, offer.currency) if offer else [""] * 3),
    )


def history_rows(history: History) -> Iterable[Sequence[object]]:
    what = (history.watch, as_text(history.offer.title), as_text(history.shop), history.offer.url)
    for point in history.points:
        at = point.at.isoformat(timespec="seconds")
        yield *what, at, point.price, point.currency, "yes" if point.in_stock else "no"


def past_prices(history: History) -> PastPrices:
    offer = history.offer
    return PastPrices(url=offer.url, shop=history.shop, title=offer.title, points=history.points)


def plan_json(watch: Watch, histories: Sequence[PastPrices]) -> str:
    plan = WatchPlan(
        wish=watch.wish, urls=watch.urls, terms=watch.terms, histories=tuple(histories)
    )
    return plan.model_dump_json(exclude_defaults=True)


def _period(period: timedelta) -> str:
    seconds = period.total_seconds()
    whole = (f"{seconds / size:.0f} {unit}" for unit, size in _UNITS.items() if not seconds % size)
    return next(whole, f"{seconds:.6f}".rstrip("0").rstrip(".") + " s")
