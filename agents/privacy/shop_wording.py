"""How a shop was added, what was read from a page, and how a module fared, in words."""

from collections.abc import Sequence
from datetime import datetime

from agents.privacy.wording import counted, money, offer_details
from ontology.discovery import ModuleTrial, PageShown, ShopAdded
from ontology.offers import Offer


def added_lines(name: str, added: ShopAdded) -> list[str]:
    if added.known:
        return [f"{name} is there already, as shops/{added.module}."]
    if added.words:
        trial = f'A trial search for "{added.words}" gave {counted(added.hits, "hit")}.'
    elif added.hits:
        trial = f"It lists {counted(added.hits, 'offer')}."
    else:
        trial = f'No trial search had hits. To test it, say "check shop {name}: WORDS".'
    lines = [f"Added {name}, through {added.how}. {trial}", f"Its module is shops/{added.module}."]
    if added.lacks_currency:
        lines.append('Its pages do not name their currency. Add it there, as in currency="USD".')
    return lines


def page_lines(shown: PageShown, now: datetime, most: int | None = None) -> list[str]:
    if not shown.listing:
        return _product_lines(shown)
    if not shown.offers:
        return ["The page says that nothing was found."]
    return [
        f"{counted(len(shown.offers), 'offer')}, read by {shown.reader}:",
        *_offer_lines(shown.offers, now, most),
        *([f"Next page: {shown.next_url}"] if shown.next_url else []),
    ]


def trial_lines(trial: ModuleTrial, now: datetime, most: int | None = None) -> list[str]:
    lines = [f"Request: {trial.request}"] if trial.request else []
    if trial.offers:
        total = len(trial.offers)
        asked = f' for "{trial.words}"' if trial.words else ""
        given = ", ".join(f"{field} {count}" for field, count in trial.fields.items())
        lines += [f"{counted(total, 'hit')}{asked}:", *_offer_lines(trial.offers, now, most)]
        lines.append(f"Hits with each field, of {total}: {given}")
    module = f"The module for {trial.shop}" if trial.shop else "The module"
    verdict = f"does not work: {trial.fault.rstrip('.')}" if trial.fault else "works"
    return [*lines, f"{module} {verdict}" + ("" if verdict.endswith("?") else ".")]


def _offer_lines(offers: Sequence[Offer], now: datetime, most: int | None) -> list[str]:
    lines = [
        "- " + " · ".join([offer.title, *offer_details(offer, now), offer.url])
        for offer in offers[:most]
    ]
    return lines + ([f"and {len(offers) - len(lines)} more"] if len(offers) > len(lines) else [])


def _product_lines(shown: PageShown) -> list[str]:
    offer = shown.offers[0]
    lines = [
        f"{field.replace('_', ' ').capitalize()}: "
        + (value.replace("_", " ") if field == "availability" else str(value))
        + (f" (from {shown.sources[field]})" if field in shown.sources else "")
        for field, value in offer.model_dump(mode="json", exclude={"url", "attributes"}).items()
        if value is not None
    ]
    if shown.candidates:
        lines.append("The price is in doubt. It may be:")
        lines += [
            f'- {money(one.amount, one.currency)}: "{one.text}" (at {one.locator})'
            for one in shown.candidates
        ]
    elif offer.price is None:
        lines.append("The page shows no price.")
    return lines
