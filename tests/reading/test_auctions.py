from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.vendor.reading.auctions import read_bids, read_end

NOW = datetime(2026, 3, 4, 12, tzinfo=UTC)  # a Wednesday
NEW_YORK = ZoneInfo("America/New_York")
quick = settings(derandomize=True, deadline=None, max_examples=200)

BIDS = {
    0: ["0", "-", " — ", "No bids", "0 bids", "Keine Gebote", "Aucune enchère", "入札なし"],
    1: ["1 Gebot", "1 bid ·", "1 puja", "(1)"],
    12: ["12 bids", "Bids: 12", "12 enchères", "入札 12", "１２件", "$5.00 12 bids 2d left"],
    1204: ["1,204 bids", "1.204 Gebote", "1\u202f204 enchères"],
    None: ["", "Buy It Now", "$12.50", "12.50", "-3", "12 watchers", "Current bid: $12", "9" * 99],
}
LEFT = {
    timedelta(minutes=10): ["in 10 minutes", "10m", "残り10分", "Noch 10 Min.", "Time left 10 min"],
    timedelta(days=2, hours=4): ["2d 4h left", "2d4h", "2g 4h", "2d 4t", "2日4時間", "2d 04:00:00"],
    timedelta(days=6, hours=23): ["6d 23h left (Sun, 10:15 AM)", "Quedan 6 días y 23 horas"],
    timedelta(days=3, hours=4): ["Noch 3 T 4 Std", "3 dni 4 godz.", "3 дня 4 часа", "03:04:00:00"],
    timedelta(days=1, hours=2): ["1j 2h", "1 dag 2 uur"],
    timedelta(hours=1, minutes=23, seconds=45): ["01:23:45", "1h 23m 45s"],
    timedelta(minutes=90): ["1.5 hours", "dans 1h30"],
}
MOMENTS = {
    "03-04 23:30": ["at 6:30PM", "Today 6:30 PM", "Heute 18:30", "à 18h30", "今日 18時30分"],
    "03-05 11:30": ["at 6:30 a.m.", "Demain 06h30", "Morgen, 6.30 Uhr", "Mar 5, 2026 06:30:00"],
    "03-05 05:00": ["at 12 AM", "2026-03-05T00:00", "2026-03-05T06:00:00+01:00", "1772686800"],
    "03-05 02:30": ["Today 6:30 PM PST", "2026-03-05T02:30:00.000Z", "1772677800000"],
    "03-08 14:15": ["(Sun, 10:15 AM)", "So, 10:15", "08.03.2026 10:15", "3月8日 10:15"],
}
UNCLEAR = ["", "soon", "12", "12:30", "Ended", "3 days ago", "vor 2 Std", "2-3 days", "at 25:00"]
UNCLEAR += ["03/04/2026 10:15", "2026-02-31T10:00", "99999999999 days", "5 mins 3 days"]


def cases(table):
    return [(text, meaning) for meaning, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "bids"), cases(BIDS))
def test_bids(text, bids):
    assert read_bids(text) == bids


@pytest.mark.parametrize(("text", "left"), cases(LEFT))
def test_time_left(text, left):
    assert read_end(text, NOW, NEW_YORK) == NOW + left


@pytest.mark.parametrize(("text", "moment"), cases(MOMENTS))
def test_a_time_of_day_is_in_the_shops_zone_unless_it_names_one(text, moment):
    assert read_end(text, NOW, NEW_YORK) == datetime.fromisoformat(f"2026-{moment}Z")


@pytest.mark.parametrize("text", UNCLEAR)
def test_an_unclear_end_is_none(text):
    assert read_end(text, NOW) is None


def test_time_left_is_elapsed_time_across_a_change_of_clocks():
    assert read_end("5d", NOW.astimezone(NEW_YORK), NEW_YORK) == NOW + timedelta(days=5)


@quick
@given(st.integers(0, 10**7), st.sampled_from(["{}", "{:,} bids", "Gebote: {}", "入札{}件"]))
def test_any_count_of_bids_is_read_back(count, form):
    assert read_bids(form.format(count)) == count


@quick
@given(
    st.tuples(st.integers(0, 30), st.integers(0, 23), st.integers(0, 59)),
    st.sampled_from(["{}d {}h {}m left", "Noch {} T {} Std {} Min", "残り{}日{}時間{}分"]),
)
def test_any_time_left_is_read_back(parts, form):
    days, hours, minutes = parts
    assert read_end(form.format(*parts), NOW) == NOW + timedelta(days, hours=hours, minutes=minutes)


@quick
@given(st.text() | st.lists(st.sampled_from([*"0123459:-./ dhT時月²٣", "at ", "pm"])).map("".join))
def test_any_text_gives_a_value_or_none(text):
    bids, end = read_bids(text), read_end(text, NOW, NEW_YORK)
    assert bids is None or bids >= 0
    assert end is None or end.tzinfo is UTC
