import importlib
import pkgutil
from importlib.resources import files

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from agents.runtime.agent import SocietyAgent
from agents.runtime.database import Database, UnusableDatabase
from agents.society.folder import DataFolder

ROLES = sorted(path.parent.name for path in files("agents").glob("*/agent.py"))
ROLES.remove("runtime")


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


def declared_in(role):
    """The agents and tables of a role, in whichever of its modules they stand."""
    package = importlib.import_module(f"agents.{role}")
    found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    things = [
        thing for _, name, _ in found for thing in vars(importlib.import_module(name)).values()
    ]
    agents = {t for t in things if isinstance(t, type) and issubclass(t, SocietyAgent)}
    return agents, {thing for thing in things if isinstance(thing, sa.Table)}


def differences(db, metadata):
    """A role's agents may each have only some of its tables. Those that they have must match."""
    both = names(db) & metadata.tables.keys()
    options = {"include_object": lambda _, name, kind, *rest: kind != "table" or name in both}
    return compare_metadata(MigrationContext.configure(db, opts=options), metadata)


@pytest.mark.parametrize("role", ROLES)
async def test_each_roles_migrations_build_the_tables_it_declares(tmp_path, role):
    agents, tables = declared_in(role)
    built = set()
    for agent in agents:
        database = Database(f"sqlite:///{tmp_path}/{agent.__name__}")
        await database.migrate(agent.migrations)
        built |= await database.run(names)
        for metadata in {declared.metadata for declared in tables}:
            assert await database.run(differences, metadata) == []
        await database.close()
    assert built == {declared.name for declared in tables}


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
