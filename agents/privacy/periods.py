"""Reads lengths of time and end dates as people type them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta

from pydantic import TypeAdapter, ValidationError

_DAY = 86400
_UNITS = {
    "s|secs?|seconds?": 1,
    "m|mins?|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "d|days?": _DAY,
    "w|wks?|weeks?": 7 * _DAY,
    "fortnights?": 14 * _DAY,
    "mos?|months?": 30 * _DAY,
    "y|yrs?|years?": 365 * _DAY,
}
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_COUNTS: dict[str, float] = {"a": 1, "an": 1, "other": 2, "half a": 0.5, "half an": 0.5}
_COUNTS |= {"half": 0.5} | {word: count for count, word in enumerate(_NUMBERS.split("|"), 1)}
_PART = re.compile(
    rf"(?:(\d{{1,9}}(?:[.,]\d{{1,6}})?) ?|({'|'.join(_COUNTS)}) |(?=[a-z]{{3}}))"
    rf"({'|'.join(_UNITS)})(?![a-z])(?:,? and |,? )?"
)
_ADVERBS = {"hourly": "1h", "daily": "1d", "nightly": "1d", "weekly": "1w", "monthly": "1mo"}
_TIMES = re.compile(r"(once|twice|([1-9]\d?) times) (?:an?|per) (\w+)")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DATES = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d.%m.%Y", "%Y/%m/%d")
_LONGEST = 100 * 365 * _DAY
_EPOCH_SECONDS = 10**9  # a larger number is a Unix time, and a smaller one a length


def read_period(text: str) -> timedelta | None:
    """`2h`, `1 hour 30 minutes`, `a week`, `daily`, `twice a day`, `90` seconds or `PT2H`."""
    text = re.sub(r"^(every|each|for|in) ", "", " ".join(text.lower().split()))
    text = _ADVERBS.get(text, text)
    if times := _TIMES.fullmatch(text):
        whole = read_period(times[3])
        return whole and whole / int(times[2] or 1 + (times[1] == "twice"))
    if re.fullmatch(r"\d{1,9}(\.\d{1,9})?", text):
        return timedelta(seconds=float(text))
    if re.match(r"pt?\d|\d+:\d\d:", text):
        with suppress(ValidationError):
            period = TypeAdapter(timedelta).validate_python(text.upper())
            return period if period.total_seconds() <= _LONGEST else None
    seconds, position = 0.0, 0
    while part := _PART.match(text, position):
        count = float(part[1].replace(",", ".")) if part[1] else _COUNTS.get(part[2], 1)
        seconds += count * next(s for unit, s in _UNITS.items() if re.fullmatch(unit, part[3]))
        position = part.end()
    return timedelta(seconds=seconds) if 0 < position == len(text) and seconds <= _LONGEST else None


def read_end(text: str, now: datetime) -> datetime | None:
    """A date or time, in UTC unless it names a zone, or a length from now. A day counts in full."""
    text = " ".join(text.lower().split()).removeprefix("until ")
    if re.fullmatch(r"\d{10}(\.\d+)?", text) and float(text) >= _EPOCH_SECONDS:
        return datetime.fromtimestamp(float(text), UTC)
    if day := _day(text, now):
        return datetime.combine(day, time(23, 59, 59), UTC)
    if period := read_period(text):
        return now + period
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text.upper())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    return None


def _day(text: str, now: datetime) -> datetime | None:
    if text in ("today", "tonight", "tomorrow"):
        return now + timedelta(days=text == "tomorrow")
    for number, weekday in enumerate(_WEEKDAYS):
        if text.removeprefix("next ") in (weekday, weekday[:3]):
            return now + timedelta(days=(number - now.weekday()) % 7 or 7)
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b|,| of\b|^the ", "", text)
    for year in ("", f" {now.year}", f" {now.year + 1}"):
        for form in ("%Y-%m-%d", *_DATES):
            with suppress(ValueError):
                day = datetime.strptime(text + year, form).replace(tzinfo=UTC)
                if not year or day.date() >= now.date():
                    return day
    return None
