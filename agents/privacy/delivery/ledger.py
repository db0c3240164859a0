"""Channels, schedules, and which alert is still owed to which channel. It holds no alert's text."""

from dataclasses import dataclass
from datetime import date, datetime

import sqlalchemy as sa

from agents.privacy.delivery.schedule import Hold, Schedule
from agents.privacy.store import metadata, personae
from agents.runtime.database import Instant, upsert
from behaviours.errors import Refused
from ontology.alerts import Announce

CHAT = "chat"
MAX_CHANNELS = 50


def _belongs_to(name: str, key: str, *, primary_key: bool = True) -> sa.Column[str]:
    reference = sa.ForeignKey(key, ondelete="CASCADE")
    return sa.Column(name, reference, primary_key=primary_key, nullable=False)


schedules = sa.Table(
    "schedules",
    metadata,
    _belongs_to("user", "users.name"),
    sa.Column("schedule", sa.Text, nullable=False),
)
channels = sa.Table(
    "channels",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _belongs_to("user", "users.name", primary_key=False),
    sa.Column("url", sa.Text, nullable=False),
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("day", sa.Date),
    sa.Column("sent_that_day", sa.Integer),
    sqlite_autoincrement=True,
)
# What the monitor has announced lately, so that a repeat is known for one.
announced = sa.Table(
    "announced",
    metadata,
    _belongs_to("persona", "personae.id"),
    sa.Column("alert", sa.BigInteger, primary_key=True),
    sa.Column("at", Instant, nullable=False),
)
owed = sa.Table(
    "owed",
    metadata,
    _belongs_to("channel", "channels.id"),
    _belongs_to("persona", "personae.id"),
    sa.Column("alert", sa.BigInteger, primary_key=True),
    sa.Column("at", Instant, nullable=False),
    sa.Column("rejections", sa.Integer, nullable=False),
    sa.Column("urgent", sa.Boolean, nullable=False),
    sa.Index("owed_in_order", "channel", "rejections", "at", "alert"),
)


@dataclass(frozen=True, repr=False)  # the URL is a secret
class Channel:
    id: int
    user: str
    url: str
    label: str


@dataclass(frozen=True)
class Backlog:
    schedule: Schedule
    waiting: int
    oldest: datetime | None
    sent_today: int
    urgent: bool

    def held(self, now: datetime) -> Hold | None:
        """What the schedule says of the alerts that are not urgent."""
        return self.schedule.hold(now, self.oldest, self.sent_today) if self.oldest else None


@dataclass(frozen=True)
class Batch:
    persona: str
    alerts: tuple[int, ...]


def enrol(db: sa.Connection, user: str) -> list[Channel]:
    """A user's channels. A new user starts with chat."""
    if db.scalar(sa.select(schedules.c.user).filter_by(user=user)) is None:
        db.execute(schedules.insert(), {"user": user, "schedule": Schedule().model_dump_json()})
        add_channel(db, user, CHAT, "Chat")
    return _channels_of(db, user)


def add_channel(db: sa.Connection, user: str, url: str, label: str) -> Channel:
    """The same URL again is the same channel."""
    known = {channel.url: channel for channel in _channels_of(db, user)}
    if url in known:
        return known[url]
    if len(known) >= MAX_CHANNELS:
        raise Refused("invalid", f"you have {MAX_CHANNELS} channels already; remove one first")
    added = channels.insert().values(user=user, url=url, label=label).returning(channels.c.id)
    return Channel(db.execute(added).scalar_one(), user, url, label)


def remove_channel(db: sa.Connection, channel: Channel) -> None:
    db.execute(channels.delete().filter_by(id=channel.id))


def schedule_of(db: sa.Connection, user: str) -> Schedule:
    saved = db.execute(sa.select(schedules.c.schedule).filter_by(user=user)).scalar_one()
    return Schedule.model_validate_json(saved)


def change_schedule(db: sa.Connection, user: str, changes: dict[str, object]) -> Schedule:
    schedule = Schedule.model_validate(dict(schedule_of(db, user)) | changes)
    upsert(db, schedules, {"user": user, "schedule": schedule.model_dump_json()})
    return schedule


def enter(db: sa.Connection, announce: Announce, now: datetime) -> list[int]:
    """Owes each new alert to each channel of the persona's user, and returns those channels."""
    persona, alerts = announce.persona, announce.ids
    user = db.scalar(sa.select(personae.c.user).filter_by(id=persona))
    recent = sa.select(announced.c.alert).filter_by(persona=persona)
    fresh = set(alerts) - set(db.scalars(recent.where(announced.c.alert.in_(alerts))))
    if user is None or not fresh:
        return []
    rows = [{"persona": persona, "alert": alert, "at": now} for alert in fresh]
    db.execute(announced.insert(), rows)
    ids = [channel.id for channel in _channels_of(db, user)]
    debts = [row | {"rejections": 0, "urgent": row["alert"] in announce.urgent} for row in rows]
    for channel in ids:
        upsert(db, owed, *(debt | {"channel": channel} for debt in debts))
    return ids


def backlog(db: sa.Connection, channel: Channel, now: datetime) -> Backlog:
    schedule = schedule_of(db, channel.user)
    totals = sa.select(
        sa.func.count(), sa.func.min(owed.c.at), sa.func.count().filter(owed.c.urgent)
    )
    waiting, oldest, urgent = db.execute(totals.where(owed.c.channel == channel.id)).one()
    today = sa.select(channels.c.sent_that_day).filter_by(id=channel.id, day=schedule.day(now))
    return Backlog(schedule, waiting, oldest, db.scalar(today) or 0, urgent > 0)


def next_batch(
    db: sa.Connection, channel: Channel, backlog: Backlog, now: datetime, limit: int
) -> Batch:
    """The oldest alerts of one persona. A rejected one goes last and alone, to block none."""
    due = owed.select().filter_by(channel=channel.id)
    if backlog.held(now):
        due = due.where(owed.c.urgent)
    elif released := backlog.schedule.released(now):
        due = due.where(owed.c.urgent | (owed.c.at <= released))
    due = due.order_by(owed.c.rejections, owed.c.at, owed.c.alert)
    first = db.execute(due.limit(1)).one()
    if first.rejections:
        return Batch(first.persona, (first.alert,))
    rows = db.execute(due.filter_by(persona=first.persona, rejections=0).limit(limit))
    return Batch(first.persona, tuple(row.alert for row in rows))


def record_push(db: sa.Connection, channel: Channel, batch: Batch, day: date) -> None:
    write_off(db, channel, batch)
    sent = sa.case((channels.c.day == day, channels.c.sent_that_day + 1), else_=1)
    db.execute(channels.update().filter_by(id=channel.id).values(day=day, sent_that_day=sent))


def record_rejection(db: sa.Connection, channel: Channel, batch: Batch) -> None:
    rejected = owed.update().filter_by(channel=channel.id).where(_among(batch))
    db.execute(rejected.values(rejections=owed.c.rejections + 1))


def write_off(db: sa.Connection, channel: Channel, batch: Batch) -> None:
    """For alerts that were pushed, or that the monitor no longer has."""
    db.execute(owed.delete().filter_by(channel=channel.id).where(_among(batch)))


def forget_announcements(db: sa.Connection, before: datetime) -> None:
    db.execute(announced.delete().where(announced.c.at < before))


def owed_since(db: sa.Connection, channel: Channel, before: datetime, limit: int) -> list[Batch]:
    old = sa.select(owed.c.persona, owed.c.alert).filter_by(channel=channel.id)
    alerts: dict[str, list[int]] = {}
    for persona, alert in db.execute(old.where(owed.c.at < before)):
        alerts.setdefault(persona, []).append(alert)
    return [
        Batch(persona, tuple(ids[start : start + limit]))
        for persona, ids in alerts.items()
        for start in range(0, len(ids), limit)
    ]


def _among(batch: Batch) -> sa.ColumnElement[bool]:
    return (owed.c.persona == batch.persona) & owed.c.alert.in_(batch.alerts)


def _channels_of(db: sa.Connection, user: str) -> list[Channel]:
    rows = db.execute(channels.select().filter_by(user=user).order_by(channels.c.id))
    return [Channel(row.id, row.user, row.url, row.label) for row in rows]
