"""Template filters: an action's data, as a person reads it."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter
from yarl import URL

from agents.privacy import wording
from agents.privacy.doors.chat import sentence
from agents.privacy.wishes import read_wish
from agents.runtime.inspection import span
from behaviours.errors import Refused

_DURATION = TypeAdapter(timedelta)
# A closing hint at a chat command, or the verb that starts an example.
_CHAT_HINT = re.compile(
    r'[;.,] (?:(?:or )?[Ss]ay "[^"]+"[^"]*|"\w+" lists them)$|(?<=as in: )(?:search|watch) '
)


def money(amount: str | Decimal, currency: str | None = None) -> str:
    return wording.money(Decimal(amount), currency)


def moment(given: str | datetime) -> datetime:
    return datetime.fromisoformat(given) if isinstance(given, str) else given


def day(given: str | datetime) -> str:
    at = moment(given).astimezone()
    return f"{at.day} {at:%b %Y}"


def relative(given: str | datetime, now: datetime) -> str:
    ahead = moment(given) - now
    if abs(ahead) < timedelta(minutes=1):
        return "in a moment" if ahead > timedelta(0) else "just now"
    return f"in {span(ahead)}" if ahead > timedelta(0) else f"{span(-ahead).split()[0]} ago"


def period(given: str) -> str:
    return span(_DURATION.validate_python(given))


def host(url: str) -> str:
    try:
        return (URL(url).host or "").removeprefix("www.")
    except ValueError:
        return ""


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def off_chat(text: str) -> str:
    """A refusal or a complaint, as a sentence for someone who has no chat before them."""
    return sentence(_CHAT_HINT.sub("", text))


def typed(wish: Mapping[str, Any]) -> str:
    """A wish as it would be typed into the search box."""
    words = wish["words"]
    parts = [words if _is_plain(words) else f'"{words}"']
    if wish["below"] is not None:
        parts.append(f"under {money(wish['below'], wish['currency'])}")
    parts += [f"-{word}" if word.isalpha() else f'-"{word}"' for word in wish["without"]]
    parts += [f"in {wish['kind']}s"] * bool(wish["kind"])
    parts += [f"market:{wish['market']}"] * bool(wish["market"])
    return " ".join(parts)


def _is_plain(words: str) -> bool:
    """Whether none of the words would be taken for a filter."""
    try:
        return read_wish(words) == {"words": words, "without": ()}
    except Refused:
        return False


FILTERS: dict[str, Callable[..., object]] = {
    one.__name__: one
    for one in (money, moment, day, relative, period, host, upper_first, off_chat, typed)
}
