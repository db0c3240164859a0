"""An agent's own database. Each unit of work is one transaction, run off the event loop."""

import asyncio
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy.dialects import postgresql, sqlite

P = ParamSpec("P")
T = TypeVar("T")
# One step of a schema's history. Steps are only ever appended.
Migration = Callable[[Operations], None]

_version = sa.Table("schema_version", sa.MetaData(), sa.Column("version", sa.Integer))


class UnusableDatabase(Exception):
    pass


class Instant(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite would drop the zone."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Database:
    def __init__(self, url: str) -> None:
        # Parameters hold queries, and would be quoted in errors.
        self._engine = sa.create_engine(url, hide_parameters=True)
        # One thread, so transactions never overlap and read-then-write needs no lock.
        self._thread = ThreadPoolExecutor(1, "database")
        if self._engine.dialect.name == "sqlite":
            sa.event.listen(self._engine, "connect", _configure_sqlite)
            sa.event.listen(self._engine, "begin", lambda db: db.exec_driver_sql("BEGIN"))

    async def run(
        self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def transaction() -> T:
            with self._engine.begin() as db:
                return work(db, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._thread, transaction)

    async def migrate(self, migrations: Sequence[Migration]) -> None:
        if not migrations:
            return
        try:
            await self.run(_migrate, migrations)
        except sa.exc.DBAPIError as error:
            raise UnusableDatabase(f"cannot open {self._engine.url}: {error.orig}") from None

    async def scrub(self) -> bool:
        """Leaves no deleted text in SQLite's files. False if another program is reading them."""

        def rewrite() -> bool:
            with closing(self._engine.raw_connection()) as connection:
                cursor = connection.cursor()
                cursor.execute("VACUUM")  # `secure_delete` misses copies left by moving a row
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                return not cursor.fetchall()[0][0]

        if self._engine.dialect.name != "sqlite":
            return True
        return await asyncio.get_running_loop().run_in_executor(self._thread, rewrite)

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._engine.dispose)
        self._thread.shutdown()


def upsert(db: sa.Connection, table: sa.Table, *rows: Mapping[str, Any]) -> None:
    """Inserts rows, or updates those whose primary key is there already."""
    insert = (sqlite if db.dialect.name == "sqlite" else postgresql).insert(table)
    keys = table.primary_key.columns.keys()
    changes = {name: insert.excluded[name] for name in rows[0] if name not in keys}
    statement = (
        insert.on_conflict_do_update(index_elements=keys, set_=changes)
        if changes
        else insert.on_conflict_do_nothing()
    )
    db.execute(statement, list(rows))


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # the driver's own transactions leave schema changes out
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _migrate(db: sa.Connection, migrations: Sequence[Migration]) -> None:
    _version.create(db, checkfirst=True)
    version = db.scalar(sa.select(_version.c.version)) or 0
    if version > len(migrations):
        raise UnusableDatabase(
            f"{db.engine.url} was written by a newer Shopfolk; upgrade to use it"
        )
    if version < len(migrations):
        operations = Operations(MigrationContext.configure(db))
        for migration in migrations[version:]:
            migration(operations)
        db.execute(_version.delete())
        db.execute(_version.insert().values(version=len(migrations)))
