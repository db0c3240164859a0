import importlib

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from agents.runtime.database import Database, UnusableDatabase
from agents.society.folder import DataFolder
from ontology.roles import Role


@pytest.fixture
async def database(tmp_path):
    folder = DataFolder(tmp_path / "50% off? #1")
    folder.create()
    database = Database(folder.database_url("agent"))
    yield database
    await database.close()


def table(name):
    return lambda op: op.create_table(name, sa.Column("id", sa.Integer))


def names(db):
    return set(sa.inspect(db).get_table_names()) - {"schema_version"}


@pytest.mark.parametrize("role", Role)
async def test_each_roles_migrations_build_the_tables_it_declares(database, role):
    agent = getattr(importlib.import_module(f"agents.{role}.agent"), f"{role.capitalize()}Agent")
    metadata = importlib.import_module(f"agents.{role}.store").metadata
    await database.migrate(agent.migrations)
    differences = await database.run(
        lambda db: compare_metadata(MigrationContext.configure(db), metadata)
    )
    assert [d for d in differences if getattr(d[1], "name", "") != "schema_version"] == []


async def test_only_new_steps_run_and_a_failed_one_leaves_nothing(database):
    await database.migrate([table("a")])
    with pytest.raises(UnusableDatabase):
        await database.migrate([table("a"), table("b"), table("a")])
    assert await database.run(names) == {"a"}
    await database.migrate([table("a"), table("b")])
    assert await database.run(names) == {"a", "b"}


async def test_a_newer_database_is_refused(database):
    await database.migrate([table("a"), table("b")])
    with pytest.raises(UnusableDatabase, match="newer Shopfolk"):
        await database.migrate([table("a")])
