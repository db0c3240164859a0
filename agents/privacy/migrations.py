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


MIGRATIONS = (_create_tables,)
