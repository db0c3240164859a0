import sqlalchemy as sa
from alembic.operations import Operations


def _create_watches(op: Operations) -> None:
    op.create_table(
        "alerts",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("persona", sa.Text, nullable=False),
        sa.Column("watch", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("why", sa.Text, nullable=False),
        sa.Column("shop", sa.Text),
        sa.Column("url", sa.Text),
        sa.Column("price", sa.Text),
        sa.Column("old_price", sa.Text),
        sa.Column("currency", sa.Text),
        sa.Column("announced", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_alerts_announced", "alerts", ["announced"])
    op.create_index("ix_alerts_persona", "alerts", ["persona"])
    op.create_index("ix_alerts_url", "alerts", ["url", "persona"])
    op.create_table(
        "choices",
        sa.Column("persona", sa.Text, nullable=False),
        sa.Column("shop", sa.Text, nullable=False),
        sa.Column("locator", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("persona", "shop"),
    )
    op.create_table(
        "outages",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("persona", sa.Text, nullable=False),
        sa.Column("shop", sa.Text),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("told_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "watches",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("persona", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("wish", sa.Text),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Column("runs_until", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("subject", "persona"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_watches_persona", "watches", ["persona"])
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("watch", sa.Integer, nullable=False),
        sa.Column("shop", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("choice", sa.Text),
        sa.Column("stamp", sa.Text),
        sa.Column("added_at", sa.DateTime, nullable=False),
        sa.Column("due_at", sa.DateTime),
        sa.Column("checked_at", sa.DateTime),
        sa.Column("read_at", sa.DateTime),
        sa.Column("changes", sa.Integer, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("culprit", sa.Boolean, nullable=False),
        sa.Column("problem", sa.Text),
        sa.Column("candidates", sa.Text),
        sa.Column("outage", sa.Integer),
        sa.ForeignKeyConstraint(["outage"], ["outages.id"], ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["watch"], ["watches.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_sources_due_at", "sources", ["due_at"])
    op.create_index("ix_sources_outage", "sources", ["outage"])
    op.create_index("ix_sources_target", "sources", ["target", "shop"])
    op.create_index("ix_sources_watch", "sources", ["watch"])
    op.create_table(
        "tracks",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("watch", sa.Integer, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("shop", sa.Text, nullable=False),
        sa.Column("offer", sa.Text, nullable=False),
        sa.Column("standing", sa.Text, nullable=False),
        sa.Column("waiting", sa.Boolean, nullable=False),
        sa.Column("seen_at", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(["watch"], ["watches.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("watch", "url"),
    )
    op.create_table(
        "prices",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("track", sa.Integer, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("price", sa.Text),
        sa.Column("currency", sa.Text),
        sa.Column("in_stock", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["track"], ["tracks.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_prices_track", "prices", ["track"])


def _note_private_personae(op: Operations) -> None:
    op.create_table("private_personae", sa.Column("persona", sa.Text, primary_key=True))


def _create_collectors(op: Operations) -> None:
    op.create_table("collectors", sa.Column("persona", sa.Text, primary_key=True))


MIGRATIONS = (_create_watches, _note_private_personae, _create_collectors)
