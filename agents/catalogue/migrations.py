import sqlalchemy as sa
from alembic.operations import Operations


def _keys(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, primary_key=True) for name in names]


def _texts(*names: str, nullable: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=nullable) for name in names]


def _create_tables(op: Operations) -> None:
    op.create_table("texts", *_keys("id"), *_texts("content"))
    op.create_table(
        "catalogues",
        *_keys("name"),
        *_texts("source", "stamp"),
        *_texts("edition", "fault", nullable=True),
        sa.Column("products", sa.Integer, nullable=False),
    )
    count = sa.Column("count", sa.Integer, nullable=False)
    op.create_table("logs", *_keys("persona", "catalogue", "product", "event"), count)
    op.create_table("sharers", *_keys("persona"))
    op.create_table(
        "trees",
        *_keys("persona", "catalogue"),
        *_texts("edition", "method", "scores"),
        *_texts("document", nullable=True),
    )
    op.create_table(
        "dialogues",
        *_keys("persona"),
        *_texts("catalogue", "edition", "method", "scores", "state"),
        *_texts("document", "search", nullable=True),
    )
    products = sa.Column("products", sa.JSON, nullable=False)
    op.create_table("carts", *_keys("persona", "catalogue"), products)
    op.create_table(
        "bookings",
        *_keys("reference"),
        *_texts("persona", "catalogue", "product", "name"),
        sa.Column("at", sa.DateTime, nullable=False),
    )


MIGRATIONS = (_create_tables,)
