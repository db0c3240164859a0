"""An alert in words: the product, the shop, the old and new price, why, and the link."""

from agents.privacy.delivery.notes import Note
from agents.privacy.wording import money
from ontology.alerts import Alert, AlertKind

TEST = Note("Shopfolk test", "This is a test from Shopfolk. Your alerts will arrive here.")
_HEADINGS: dict[AlertKind, str] = {
    "new": "New",
    "price_drop": "Price drop",
    "target": "Target reached",
    "restock": "Back in stock",
    "ending": "Ending soon",
    "problem": "Watch notice",  # also tells of a recovery
}


def note_for(alert: Alert) -> Note:
    heading = f"{_HEADINGS[alert.kind]}: {alert.title}"
    why = alert.why[:1].upper() + alert.why[1:]
    lines = (heading, _price_line(alert), why)
    return Note(heading, "\n".join(filter(None, lines)), alert.url or "")


def _price_line(alert: Alert) -> str:
    if alert.price is None:
        return f"At {alert.shop}" if alert.shop else ""
    line = money(alert.price, alert.currency) + (f" at {alert.shop}" if alert.shop else "")
    if alert.old_price is None or alert.old_price == alert.price:
        return line
    return f"{line}, was {money(alert.old_price, alert.currency)}"
