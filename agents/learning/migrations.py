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


MIGRATIONS = (_create_tables, _keep_rates)
