"""Where alerts are pushed, and when."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, StringConstraints

from agents.privacy.actions.declaration import Arguments, Caller, Command, ListArguments, action
from agents.privacy.delivery import ledger
from agents.privacy.delivery.lane import Lane
from agents.privacy.delivery.schedule import Cap, Schedule
from agents.privacy.delivery.times import read_span, read_times, read_zone
from agents.privacy.delivery.wording import TEST
from agents.privacy.results import Item, NumberedList, Result
from agents.privacy.wording import counted
from agents.runtime.inspection import span
from behaviours.errors import Failed, Refused
from ontology.content import Text

_OFF = ("off", "none", "no", "never")


def _typed(read: Callable[[str], object], off: object = None) -> BeforeValidator:
    """A setting is given as it is typed in chat, and "off" or null clears it."""

    def validate(given: object) -> object:
        words = " ".join(
            (", ".join(map(str, given)) if isinstance(given, list) else f"{given}").split()
        )
        return off if words.lower() in _OFF else read(words[:300])

    return BeforeValidator(validate)


class AddArguments(Arguments):
    url: Annotated[
        str,
        StringConstraints(strip_whitespace=True, max_length=4000),
        Field(description='An Apprise URL, or "chat".', repr=False),
    ]


class ChannelArguments(Arguments):
    channel: Text = Field(description='A channel\'s id, or "chat".', coerce_numbers_to_str=True)


class ScheduleArguments(Arguments):
    zone: Annotated[ZoneInfo | None, _typed(read_zone)] = None
    quiet: Annotated[tuple[time, time] | None, _typed(read_span)] = None
    digest: Annotated[tuple[time, ...], _typed(read_times, off=())] = ()
    cap: Annotated[Cap | None, _typed(lambda words: words.partition(" ")[0])] = None


def _as(field: str) -> Callable[[str], dict[str, str]]:
    return lambda words: {field: words} if words else {}


@action(
    "POST /api/channels",
    Command(
        "add channel URL",
        "Also get alerts by e-mail, ntfy, Telegram or any other Apprise URL",
        lambda words: {"url": words},
    ),
)
async def add_channel(caller: Caller, arguments: AddArguments) -> Result:
    """Adds a channel for the alerts of all your personae. Nothing is sent to it yet."""
    lane = await caller.agent.delivery.add(caller.user.name, arguments.url)
    number, label = lane.channel.id, lane.channel.label
    said = f'Channel {number} is {label}. Say "test channel {number}" to try it.'
    return Result([said], (await _state(caller, lane))[1])


@action(
    "GET /api/channels",
    Command("channels", "List where alerts go, and what is waiting or failing"),
)
async def channels(caller: Caller, arguments: ListArguments) -> Result:
    """Your channels, each with what it is still owed and why. No URL is ever shown."""
    lanes, cursor = arguments.page(caller.agent.delivery.lanes(caller.user.name))
    states = [await _state(caller, lane) for lane in lanes]
    listed = NumberedList([item for item, _ in states])
    nowhere = 'Alerts are pushed nowhere. Say "add channel chat", or give an Apprise URL.'
    data = {"items": [data for _, data in states], "next": cursor}
    return Result([listed if states else nowhere], data)


@action(
    "POST /api/channels/{channel}/test",
    Command("test channel N", "Send a test message now", lambda words: {"channel": words}),
)
async def try_channel(caller: Caller, arguments: ChannelArguments) -> Result:
    """Sends a test message, whatever the schedule says."""
    lane = _lane(caller, arguments.channel)
    if trouble := (await lane.outlet.send([TEST])).trouble:
        raise Failed("undelivered", f"the test did not arrive: {trouble}")
    lane.hurry(timedelta(0))
    return Result([f"{lane.channel.label} took the test message."], {"id": lane.channel.id})


@action(
    "DELETE /api/channels/{channel}",
    Command("remove channel N", "Stop pushing alerts there", lambda words: {"channel": words}),
)
async def remove_channel(caller: Caller, arguments: ChannelArguments) -> Result:
    """Removes a channel. Alerts that were waiting for it stay in the list of alerts."""
    lane = _lane(caller, arguments.channel)
    waiting = (await lane.backlog()).waiting
    await caller.agent.delivery.remove(lane)
    unsent = f" It will not get {counted(waiting, 'waiting alert')}." if waiting else ""
    said = f"Removed channel {lane.channel.id}, {lane.channel.label}.{unsent}"
    return Result([said], {"id": lane.channel.id})


@action("GET /api/schedule", Command("schedule", "Show your quiet hours, digest and cap"))
async def schedule(caller: Caller, arguments: Arguments) -> Result:
    """When alerts are pushed."""
    return _shown(caller, await caller.agent.database.run(ledger.schedule_of, caller.user.name))


@action(
    "PATCH /api/schedule",
    Command(
        "quiet FROM-TO", "Hold alerts: quiet 22:00-7:00, or off", _as("quiet"), ("quiet hours",)
    ),
    Command("digest TIMES", "Gather alerts: digest 8:00, 18:00, or hourly, or off", _as("digest")),
    Command("cap N", "At most N messages a day on a channel, or off", _as("cap"), ("daily cap",)),
    Command("time zone ZONE", "For those three: time zone Berlin", _as("zone"), ("timezone",)),
)
async def change_schedule(caller: Caller, arguments: ScheduleArguments) -> Result:
    """Changes the settings that are given. An alert that they hold back is pushed later."""
    changes = {name: getattr(arguments, name) for name in arguments.model_fields_set - {"persona"}}
    changed = await caller.agent.database.run(ledger.change_schedule, caller.user.name, changes)
    for lane in caller.agent.delivery.lanes(caller.user.name):
        lane.wake()
    return _shown(caller, changed)


def _lane(caller: Caller, name: str) -> Lane:
    for lane in caller.agent.delivery.lanes(caller.user.name):
        chat = [ledger.CHAT] if lane.channel.url == ledger.CHAT else []
        if name.lower().strip("#.") in (str(lane.channel.id), *chat):
            return lane
    raise Refused("not-found", 'give the number of one of your channels; "channels" lists them')


async def _state(caller: Caller, lane: Lane) -> tuple[Item, dict[str, Any]]:
    backlog, now = await lane.backlog(), caller.agent.clock.now()
    hold, trouble = lane.hold(backlog, now), lane.trouble if backlog.waiting else None
    details = [f"{counted(backlog.waiting, 'alert')} waiting" if backlog.waiting else "up to date"]
    if hold:
        details[0] += f" for {hold.why}" + (
            f", {span(hold.until - now)} more" if hold.until else ""
        )
    if trouble:
        details.append(f"failing for {span(now - trouble.since)}: {trouble.why}")
    return Item(lane.channel.id, lane.channel.label, details), {
        "id": lane.channel.id,
        "label": lane.channel.label,
        "waiting": backlog.waiting,
        "waiting_for": hold and hold.why,
        "waiting_until": hold and hold.until,
        "trouble": trouble and trouble.why,
        "failing_since": trouble and trouble.since,
        "sent_today": backlog.sent_today,
    }


def _shown(caller: Caller, schedule: Schedule) -> Result:
    quiet = schedule.quiet and "-".join(f"{at:%H:%M}" for at in schedule.quiet)
    digest = ", ".join(f"{at:%H:%M}" for at in schedule.digest) or None
    cap = schedule.cap and f"{counted(schedule.cap, 'message')} on each channel"
    lines = [
        f"Quiet hours: {quiet or 'off'}",
        f"Digest: {digest or 'off'}",
        f"Daily cap: {cap or 'off'}",
        _zone_line(schedule, caller.agent.clock.now()),
    ]
    if quiet or digest or cap:
        lines.append("An auction that is ending is never held back.")
    zone = schedule.zone and schedule.zone.key
    return Result(lines, {"quiet": quiet, "digest": digest, "cap": schedule.cap, "zone": zone})


def _zone_line(schedule: Schedule, now: datetime) -> str:
    local = now.astimezone(schedule.zone)
    if schedule.zone:
        return f"Time zone: {schedule.zone}, where it is {local:%H:%M}"
    return f'Time zone: this machine\'s, where it is {local:%H:%M}. To change: "time zone Berlin"'


ACTIONS = (add_channel, channels, try_channel, remove_channel, schedule, change_schedule)
