from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.privacy.periods import read_end, read_period
from agents.privacy.watch_words import read_watch
from behaviours.errors import Refused

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
PERIODS = {
    "2h": 2, "every 2 Hours": 2, "7200": 2, "PT2H": 2, "1h30m": 1.5, "1 hour and 30 minutes": 1.5,
    "half an hour": 0.5, "daily": 24, "day": 24, "twice a day": 12, "every other day": 48,
    "three weeks": 504, "P1D": 24, "1,5 h": 1.5, "soon": None, "": None, "2 horses": None,
}  # fmt: skip
ENDS = {
    "3 weeks": "2027-03-22T09:00", "3600": "2027-03-01T10:00", "2027-04-01": "2027-04-01T23:59",
    "2027-04-01T12:00:00+02:00": "2027-04-01T10:00", "Friday": "2027-03-05T23:59",
    "Feb 2nd": "2028-02-02T23:59", "24 December": "2027-12-24T23:59",
    "1806537600": "2027-04-01T00:00", "2027-04-01T12:00:00Z": "2027-04-01T12:00",
}  # fmt: skip


@pytest.mark.parametrize(("text", "hours"), PERIODS.items())
def test_periods(text, hours):
    assert read_period(text) == (hours and timedelta(hours=hours))


@pytest.mark.parametrize(("text", "end"), ENDS.items())
def test_ends(text, end):
    assert read_end(text, NOW).isoformat().startswith(end)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        (
            "espresso grinder under 150 every 2h for 3 weeks",
            {"query": "espresso grinder", "below": 150, "every": "every 2h", "until": "3 weeks"},
        ),
        ("tea daily -decaf in stores", {"query": "tea -decaf in stores", "every": "daily"}),
        ("tent for 2", {"query": "tent for 2"}),
        ("bike for 5 years old", {"query": "bike for 5 years old"}),
        ('"planner for a year"', {"query": '"planner for a year"'}),
        ("3 drop 10%", {"hit": 3, "drop_percent": "10"}),
        (
            "https://a.example/x, and b.example/y lowest in 30 days",
            {"urls": ["https://a.example/x", "https://b.example/y"], "lowest_in": 30},
        ),
    ],
)
def test_watches(line, meant):
    assert {name: value for name, value in read_watch(line).items() if value} == meant


WORDS = "every for until under 2 9999999999 P9Y h years a times once % drop 0 -x in stores , tea"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=5), max_size=8))
def test_any_words_are_read_or_refused(words):
    line = " ".join(words)
    assert (end := read_end(line, NOW)) is None or end.tzinfo
    try:
        assert read_watch(line).keys() & {"query", "urls", "hit"}
    except Refused as refusal:
        assert "say" in refusal.reason.text  # noqa: PT017
