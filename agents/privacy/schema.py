"""What the door's tables have in common."""

import sqlalchemy as sa

metadata = sa.MetaData()


def of_user(*, primary_key: bool = True) -> sa.Column[str]:
    reference = sa.ForeignKey("users.name", ondelete="CASCADE")
    return sa.Column("user", sa.Text, reference, primary_key=primary_key, nullable=False)
