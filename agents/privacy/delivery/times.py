"""Reads times of day and time zones as people type them."""

import re
from datetime import time
from difflib import get_close_matches
from zoneinfo import ZoneInfo, available_timezones

_TIME = re.compile(r"([0-9]{1,2})(?:[:.h]?([0-9]{2}))?(?::00|h)? ?(?:([ap])\.?m\.?)?")
_NAMED = {"noon": "12:00", "midnight": "0:00", "24": "0:00", "24:00": "0:00"}
_DIGESTS = {"daily": (time(8),), "hourly": tuple(map(time, range(24)))}


def read_time(words: str) -> time:
    words = words.strip().lower()
    match = _TIME.fullmatch(_NAMED.get(words, words))
    if match is None or int(match[1]) > (12 if match[3] else 23) or int(match[2] or 0) > 59:
        raise ValueError("give a time of day, such as 22:00 or 10pm")
    hour = int(match[1]) % 12 + 12 * (match[3] == "p") if match[3] else int(match[1])
    return time(hour, int(match[2] or 0))


def read_span(words: str) -> tuple[time, time]:
    ends = re.split(r"[-\u2013\u2014]|\b(?:to|until|till)\b", words.lower().removeprefix("from "))
    if len(ends) != 2:
        raise ValueError("give a start and an end, such as 22:00-07:00, or off")
    start, end = map(read_time, ends)
    if start == end:
        raise ValueError("the start and the end are the same")
    if end < start <= time(12) and not re.search(r"[a-z]|\b0\d", ends[0]):
        raise ValueError(f"is {ends[0].strip()} in the morning or the evening? Add am or pm")
    return start, end


def read_times(words: str) -> tuple[time, ...]:
    if words.lower() in _DIGESTS:
        return _DIGESTS[words.lower()]
    listed = re.sub(r"^(daily |every day )?(at )?", "", words.lower())
    parts = re.split(r",? and |[,;]|(?<=[0-9m]) (?=[0-9]{1,2}(?:[:.]| ?[ap]))", listed)
    return tuple(sorted(set(map(read_time, parts))))


def read_zone(words: str) -> ZoneInfo:
    """By its full name or its city, in any case."""
    zones = sorted(available_timezones() - {"localtime"}, key=len, reverse=True)
    # Etc/GMT+2 is two hours behind GMT, the opposite of what "GMT+2" means to a person.
    cities = {zone.rpartition("/")[2].lower(): zone for zone in zones if "GMT" not in zone}
    known = cities | {zone.lower(): zone for zone in zones}
    asked = words.strip().lower().replace(" ", "_")
    if asked in known:
        return ZoneInfo(known[asked])
    close = get_close_matches(asked, known, n=1, cutoff=0.85)
    hint = f"did you mean {known[close[0]]}?" if close else "give one such as Europe/Berlin"
    raise ValueError(f"I do not know that time zone; {hint}")
