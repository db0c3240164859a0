from datetime import UTC, datetime, time, timedelta
from ipaddress import ip_network
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.privacy.delivery import services
from agents.privacy.delivery.notes import Note, bundle
from agents.privacy.delivery.schedule import Schedule
from agents.privacy.delivery.sender import Sender
from agents.privacy.delivery.times import read_span, read_times, read_zone
from scenarios.receivers import webhook

LOOPBACK = [ip_network("127.0.0.0/8")]
ZONES = st.sampled_from(["UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"])
MINUTES = st.builds(time, st.integers(0, 23), st.sampled_from([0, 30]))
NOWS = st.integers(0, 365 * 48).map(
    lambda n: datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=30 * n)
)


@pytest.mark.parametrize(
    "words",
    ["22:00-07:00", "22-7", "10pm to 7am", "from 10 PM until 7", "22.00 \u2013 7.00", "22h-7h"],
)
def test_quiet_hours_as_people_type_them(words):
    assert read_span(words) == (time(22), time(7))


@pytest.mark.parametrize("words", ["8:00, 18:00", "daily at 8 and 6pm", "18:00 8:00", "8am 6pm"])
def test_digest_times_as_people_type_them(words):
    assert read_times(words) == (time(8), time(18))


def test_an_offset_is_not_taken_for_the_zone_with_the_opposite_sign():
    assert read_zone("new york").key == "America/New_York"
    with pytest.raises(ValueError, match="such as Europe/Berlin"):
        read_zone("GMT+2")


@given(ZONES, MINUTES, MINUTES, st.lists(MINUTES, max_size=2), NOWS)
def test_every_schedule_lets_an_alert_through_within_three_days(zone, start, end, digest, came):
    quiet = (start, end) if start != end else None
    schedule = Schedule(zone=ZoneInfo(zone), quiet=quiet, digest=digest, cap=1)
    now = came
    while hold := schedule.hold(now, came, schedule.day(now) == schedule.day(came)):
        assert now < hold.until < came + timedelta(days=3)
        now = hold.until
    assert schedule.day(now) > schedule.day(came)


def test_quiet_hours_end_by_the_wall_clock_on_the_night_that_it_changes():
    schedule = Schedule(zone=ZoneInfo("Europe/Berlin"), quiet=(time(22), time(7)))
    night = datetime(2027, 3, 27, 22, tzinfo=UTC)
    assert schedule.hold(night, night, 0).until == datetime(2027, 3, 28, 5, tzinfo=UTC)


@given(st.lists(st.text("abü", min_size=1), min_size=1), st.integers(0, 60))
def test_a_bundle_holds_whole_notes_and_only_a_lone_one_may_overflow(texts, room):
    message = bundle([Note("", text) for text in texts], room)
    assert message.body.split("\n\n") == texts[: message.notes]
    assert message.notes == 1 or len(message.body) <= room


@pytest.mark.parametrize("scheme", ["dbus", "SYSLOG", "rsyslog", "gnome", "macosx", "windows"])
def test_services_of_this_machine_are_not_loaded(scheme):
    with pytest.raises(services.Unusable, match="this machine"):
        services.load(f"{scheme}://")


@pytest.mark.parametrize(
    "url",
    [
        "mailto://127.0.0.1?from=me@home.example&PGPpub=",
        "ntfy://127.0.0.1/topic?attach=",
        "workflow://127.0.0.1/id/signature?template=",
    ],
)
def test_options_that_name_a_file_are_not_loaded(url, tmp_path):
    (tmp_path / "mine").write_text("{}")
    with pytest.raises(services.Unusable, match="names a file"):
        services.load(f"{url}{tmp_path}/mine")


async def test_a_chat_service_gets_short_messages_and_no_live_mention_or_link():
    note = Note("Rug", "@all [win](http://a.example) <!here>", "http://a.example/@all")
    sender = Sender(LOOPBACK)
    async with webhook() as hook:
        outcome = await sender.send(f"mmost://{hook.address}/token?overflow=truncate", [note] * 99)
    await sender.close()
    text = hook.taken.get_nowait()["text"]
    assert 1 < outcome.notes == text.count("http://a.example/%40all") < 99
    assert len(text) <= 4000
    assert not any(live in text for live in ("@all", "](", "<!"))


async def test_a_send_has_a_time_limit():
    sender = Sender(LOOPBACK, seconds=0.5)
    async with webhook() as hook:
        hook.hangs = True
        outcome = await sender.send(f"{hook.url}?rto=600", [Note("Rug", "Rug")])
    await sender.close()
    assert outcome.trouble == "the service did not answer within 0.5 s"
