"""The marks of the packets that a node has passed. A replay would show where its packet goes."""

from collections.abc import Sequence

import sqlalchemy as sa
from alembic.operations import Operations

from agents.runtime.mix.packets import Peeled

# A door gives the next hour as a packet's last, and its clock may be ahead.
MAX_HOURS_AHEAD = 2

metadata = sa.MetaData()
marks = sa.Table(
    "marks",
    metadata,
    sa.Column("mark", sa.LargeBinary, primary_key=True),
    sa.Column("last_hour", sa.Integer, nullable=False),
    sa.Index("marks_by_age", "last_hour"),
)


def _create_marks(op: Operations) -> None:
    op.create_table(
        "marks",
        sa.Column("mark", sa.LargeBinary, primary_key=True),
        sa.Column("last_hour", sa.Integer, nullable=False),
        sqlite_with_rowid=False,  # row ids would keep the order of arrival
    )
    op.create_index("marks_by_age", "marks", ["last_hour"])


MIGRATIONS = (_create_marks,)


def admit(db: sa.Connection, batch: Sequence[Peeled], hour: int) -> list[Peeled]:
    """Those that are in date and have never been admitted before."""
    # Kept a day longer than needed, in case the clock is set back.
    db.execute(marks.delete().where(marks.c.last_hour < hour - 24))
    fresh = {one.mark: one for one in batch if 0 <= one.last_hour - hour <= MAX_HOURS_AHEAD}
    for seen in db.scalars(sa.select(marks.c.mark).where(marks.c.mark.in_(fresh))).all():
        del fresh[seen]
    if fresh:
        rows = [{"mark": mark, "last_hour": fresh[mark].last_hour} for mark in sorted(fresh)]
        db.execute(marks.insert(), rows)
    return list(fresh.values())
