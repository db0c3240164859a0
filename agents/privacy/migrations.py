from typing import Any

import sqlalchemy as sa
from alembic.operations import Operations


def _create_tables(op: Operations) -> None:
    op.create_table(
        "users",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("jid", sa.Text, unique=True),
        sa.Column("token_digest", sa.Text, unique=True),
        sa.Column("persona", sa.Text, nullable=False),
    )
    op.create_table(
        "personae",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("user", sa.Text, sa.ForeignKey("users.name", ondelete="CASCADE"), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("key", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "places",
        sa.Column(
            "persona", sa.Text, sa.ForeignKey("personae.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("door", sa.Text, primary_key=True),
        sa.Column("search", sa.Text, nullable=False),
        sa.Column("last_shown", sa.Integer, nullable=False),
    )


def _create_ledger(op: Operations) -> None:
    def belongs_to(name: str, key: str, *, primary_key: bool = True) -> sa.Column[Any]:
        kind = sa.Integer() if name == "channel" else sa.Text()
        reference = sa.ForeignKey(key, ondelete="CASCADE")
        return sa.Column(name, kind, reference, primary_key=primary_key, nullable=False)

    op.create_table(
        "schedules",
        belongs_to("user", "users.name"),
        sa.Column("schedule", sa.Text, nullable=False),
    )
    op.create_table(
        "channels",
        sa.Column("id", sa.Integer, primary_key=True),
        belongs_to("user", "users.name", primary_key=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("day", sa.Date),
        sa.Column("sent_that_day", sa.Integer),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "announced",
        belongs_to("persona", "personae.id"),
        sa.Column("alert", sa.BigInteger, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "owed",
        belongs_to("channel", "channels.id"),
        belongs_to("persona", "personae.id"),
        sa.Column("alert", sa.BigInteger, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("rejections", sa.Integer, nullable=False),
        sa.Column("urgent", sa.Boolean, nullable=False),
    )
    op.create_index("owed_in_order", "owed", ["channel", "rejections", "at", "alert"])


def _create_sessions(op: Operations) -> None:
    user = sa.ForeignKey("users.name", ondelete="CASCADE")
    persona = sa.ForeignKey("personae.id", ondelete="CASCADE")
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("user", sa.Text, user, nullable=False),
        sa.Column("token_digest", sa.Text),
        sa.Column("expires", sa.DateTime, nullable=False),
    )
    op.create_table(
        "read_marks",
        sa.Column("persona", sa.Text, persona, primary_key=True),
        sa.Column("alert", sa.BigInteger, nullable=False),
    )


def _note_contributors(op: Operations) -> None:
    user = sa.ForeignKey("users.name", ondelete="CASCADE")
    op.create_table(
        "contributors",
        sa.Column("user", sa.Text, user, primary_key=True),
        sa.Column("persona", sa.Text, sa.ForeignKey("personae.id"), nullable=False),
        sa.Column("claims", sa.Integer, nullable=False),
    )


def _create_feeds(op: Operations) -> None:
    persona = sa.ForeignKey("personae.id", ondelete="CASCADE")
    op.create_table(
        "feeds",
        sa.Column("persona", sa.Text, persona, primary_key=True),
        sa.Column("secret", sa.Text, nullable=False),
    )


def _end_personae(op: Operations) -> None:
    persona = sa.ForeignKey("personae.id", ondelete="CASCADE")
    op.create_table("retired", sa.Column("persona", sa.Text, persona, primary_key=True))
    op.create_table(
        "erasures",
        sa.Column("persona", sa.Text, primary_key=True),
        sa.Column("role", sa.Text, primary_key=True),
        sa.Column("key", sa.LargeBinary, nullable=False),
    )


def _create_people(op: Operations) -> None:
    def required(name: str, kind: Any = sa.Text, **more: Any) -> sa.Column[Any]:
        return sa.Column(name, kind, nullable=False, **more)

    def user(*, primary_key: bool = True) -> sa.Column[Any]:
        reference = sa.ForeignKey("users.name", ondelete="CASCADE")
        return sa.Column("user", sa.Text, reference, primary_key=primary_key, nullable=False)

    op.create_table(
        "invitations",
        required("name", primary_key=True),
        required("digest"),
        required("expires", sa.DateTime),
    )
    op.create_table(
        "tokens",
        user(),
        required("name", primary_key=True),
        required("digest"),
        required("made", sa.DateTime),
    )
    op.create_table("phones", user(), required("jid", unique=True))
    op.create_table(
        "quotas", user(), required("kind", primary_key=True), required("most", sa.Integer)
    )
    persona = sa.ForeignKey("personae.id", ondelete="CASCADE")
    op.create_table(
        "suspensions", sa.Column("persona", sa.Text, persona, primary_key=True), required("watches")
    )
    op.create_table(
        "measures",
        required("id", sa.Integer, primary_key=True),
        user(primary_key=False),
        *map(required, ("persona", "kind", "reason")),
        required("at", sa.DateTime),
    )


def _rotate_personae(op: Operations) -> None:
    persona = sa.ForeignKey("personae.id", ondelete="CASCADE")
    op.create_table(
        "errands",
        sa.Column("persona", sa.Text, persona, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("due", sa.DateTime, nullable=False),
        sa.Column("plan", sa.Text, nullable=False),
        sa.Column("heir", sa.Text, sa.ForeignKey("personae.id", ondelete="SET NULL")),
    )


def _create_levels(op: Operations) -> None:
    persona = sa.ForeignKey("personae.id", ondelete="CASCADE")
    op.create_table(
        "levels",
        sa.Column("persona", sa.Text, persona, primary_key=True),
        sa.Column("level", sa.Text, nullable=False),
    )


MIGRATIONS = (
    _create_tables,
    _create_ledger,
    _create_sessions,
    _note_contributors,
    _create_feeds,
    _end_personae,
    _create_people,
    _rotate_personae,
    _create_levels,
)
