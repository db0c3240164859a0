"""Alerts as an Atom feed (RFC 4287)."""

from collections.abc import Sequence
from datetime import datetime
from uuid import NAMESPACE_URL, uuid5

from lxml import etree
from lxml.builder import ElementMaker
from w3lib.url import safe_url_string

from agents.privacy.delivery.wording import note_for
from ontology.alerts import Alert

NAMESPACE = "http://www.w3.org/2005/Atom"
ATOM = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def atom(persona: str, alerts: Sequence[Alert], address: str, started: datetime) -> bytes:
    """Ids are hashes: they hide the persona, and stay the same when the address changes."""
    feed = ATOM.feed(
        ATOM.id(uuid5(NAMESPACE_URL, persona).urn),
        ATOM.title("Shopfolk alerts"),
        ATOM.updated(max((alert.at for alert in alerts), default=started).isoformat()),
        ATOM.author(ATOM.name("Shopfolk")),
        ATOM.link(rel="self", href=address),
        *(_entry(persona, alert) for alert in sorted(alerts, key=lambda alert: -alert.id)),
    )
    return etree.tostring(feed, xml_declaration=True, encoding="utf-8")


def _entry(persona: str, alert: Alert) -> etree._Element:
    note = note_for(alert)
    return ATOM.entry(
        ATOM.id(uuid5(NAMESPACE_URL, f"{persona}/{alert.id}").urn),
        ATOM.title(note.subject),
        ATOM.updated(alert.at.isoformat()),
        ATOM.category(term=alert.kind),
        ATOM.content(note.body, type="text"),
        *([ATOM.link(href=safe_url_string(alert.url))] if alert.url else []),
    )
