import sqlalchemy as sa
from alembic.operations import Operations


def _create_tables(op: Operations) -> None:
    op.create_table(
        "profiles",
        sa.Column("persona", sa.Text, primary_key=True),
        sa.Column("learner", sa.Text, primary_key=True),
        sa.Column("state", sa.JSON, nullable=False),
    )
    op.create_table(
        "lists",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("persona", sa.Text, nullable=False),
        sa.Column("searched_at", sa.DateTime, nullable=False),
        sa.Column("results", sa.Text, nullable=False),
    )
    op.create_index("lists_by_persona", "lists", ["persona", "searched_at"])
    op.create_table(
        "reactions",
        sa.Column("list", sa.Text, sa.ForeignKey("lists.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("reaction", sa.Text, primary_key=True),
    )


def _keep_rates(op: Operations) -> None:
    op.create_table("rates", sa.Column("content", sa.Text, nullable=False))


def _keep_taste(op: Operations) -> None:
    op.add_column("profiles", sa.Column("revision", sa.Text))
    op.add_column("lists", sa.Column("basis", sa.JSON))
    op.create_table(
        "rules",
        sa.Column("persona", sa.Text, primary_key=True),
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("stance", sa.Text, nullable=False),
    )
    op.create_table(
        "steps",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("persona", sa.Text, nullable=False),
        sa.Column("learner", sa.Text, nullable=False),
        sa.Column("list", sa.Text),
        sa.Column("change", sa.Text, nullable=False),
        sa.Column("reactions", sa.JSON, nullable=False),
        sa.Column("before", sa.JSON),
    )
    op.create_index("steps_by_persona", "steps", ["persona"])


def _learn_together(op: Operations) -> None:
    op.create_table("contributors", sa.Column("persona", sa.Text, primary_key=True))
    op.create_table(
        "likes",
        sa.Column("persona", sa.Text, primary_key=True),
        sa.Column("item", sa.Text, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
    )


MIGRATIONS = (_create_tables, _keep_rates, _keep_taste, _learn_together)
