"""The monitor's tables. A watch is checked at its sources, and follows each offer in a track."""

from functools import lru_cache

import sqlalchemy as sa

from agents.runtime.database import Instant
from ontology.watching import PricePoint, Terms

metadata = sa.MetaData()
watches = sa.Table(
    "watches",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("persona", sa.Text, nullable=False, index=True),
    sa.Column("subject", sa.Text, nullable=False),  # a digest of what is watched
    sa.Column("wish", sa.Text),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("runs_until", Instant, nullable=False),  # in the past while it is paused
    sa.UniqueConstraint("subject", "persona"),
    sqlite_autoincrement=True,
)
# Personae whose door is behind relays, and collects their alerts.
collectors = sa.Table("collectors", metadata, sa.Column("persona", sa.Text, primary_key=True))
# A product's page at a host, or a search at one shop.
sources = sa.Table(
    "sources",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("watch", sa.ForeignKey("watches.id", ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("shop", sa.Text, nullable=False),
    sa.Column("target", sa.Text, nullable=False),  # the address, or the wish
    sa.Column("choice", sa.Text),
    sa.Column("stamp", sa.Text),
    sa.Column("added_at", Instant, nullable=False),
    sa.Column("due_at", Instant, index=True),
    sa.Column("checked_at", Instant),
    sa.Column("read_at", Instant),  # when it was last read in full; None until the baseline
    sa.Column("changes", sa.Integer, nullable=False, default=0),
    sa.Column("failures", sa.Integer, nullable=False, default=0),
    sa.Column("culprit", sa.Boolean, nullable=False, default=False),  # its own last request failed
    sa.Column("problem", sa.Text),
    sa.Column("candidates", sa.Text),
    sa.Column("outage", sa.ForeignKey("outages.id", ondelete="SET NULL"), index=True),
    sa.Index("ix_sources_target", "target", "shop"),
)
tracks = sa.Table(
    "tracks",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("watch", sa.ForeignKey("watches.id", ondelete="CASCADE"), nullable=False),
    sa.Column("url", sa.Text, nullable=False),
    sa.Column("shop", sa.Text, nullable=False),
    sa.Column("offer", sa.Text, nullable=False),
    sa.Column("standing", sa.Text, nullable=False),
    sa.Column("waiting", sa.Boolean, nullable=False, default=False),
    sa.Column("seen_at", Instant, nullable=False),  # to the day
    sa.UniqueConstraint("watch", "url"),
)
prices = sa.Table(
    "prices",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("track", sa.ForeignKey("tracks.id", ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("at", Instant, nullable=False),
    sa.Column("price", sa.Text),
    sa.Column("currency", sa.Text),
    sa.Column("in_stock", sa.Boolean, nullable=False),
)
# They outlive their watch, since one may still be on its way to the person.
alerts = sa.Table(
    "alerts",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("persona", sa.Text, nullable=False, index=True),
    sa.Column("watch", sa.Integer, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("at", Instant, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("why", sa.Text, nullable=False),
    sa.Column("shop", sa.Text),
    sa.Column("url", sa.Text),
    sa.Column("price", sa.Text),
    sa.Column("old_price", sa.Text),
    sa.Column("currency", sa.Text),
    sa.Column("announced", sa.Boolean, nullable=False, index=True),
    sa.Index("ix_alerts_url", "url", "persona"),
    sqlite_autoincrement=True,
)
outages = sa.Table(
    "outages",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("persona", sa.Text, nullable=False),
    sa.Column("shop", sa.Text),  # None if it is not one shop's
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("told_at", Instant, nullable=False),
    sqlite_autoincrement=True,
)
private_personae = sa.Table(
    "private_personae", metadata, sa.Column("persona", sa.Text, primary_key=True)
)
choices = sa.Table(
    "choices",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("shop", sa.Text, primary_key=True),
    sa.Column("locator", sa.Text, nullable=False),
)


@lru_cache(maxsize=256)
def terms_of(stored: str) -> Terms:
    return Terms.model_validate_json(stored)


def add_points(db: sa.Connection, track: int, *points: PricePoint) -> None:
    rows = [point.model_dump(mode="json") | {"at": point.at, "track": track} for point in points]
    db.execute(prices.insert(), rows)


def points_of(db: sa.Connection, track: int) -> list[PricePoint]:
    columns = (prices.c[name] for name in PricePoint.model_fields)
    rows = db.execute(sa.select(*columns).filter_by(track=track).order_by(prices.c.id))
    return [PricePoint(**row) for row in rows.mappings()]
