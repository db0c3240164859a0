import pytest

from agents.directory.agent import DirectoryAgent
from behaviours.registration import LEASE, Registration, providers
from ontology.management import Service
from tests.society.support import until

SHOP = Service(name="Shop", type="shop")


@pytest.fixture
async def vendor(stage):
    stage.directory = await stage.agent("directory", DirectoryAgent)
    vendor = await stage.agent("vendor-a")
    vendor.registration = vendor.add(Registration(lambda: SHOP))
    await until(lambda: not vendor.registration.busy)
    return vendor


async def test_a_lease_is_kept_alive_and_runs_out_without_its_agent(stage, vendor):
    for gap in (LEASE / 2, LEASE / 2, LEASE * 100):
        stage.clock.advance(gap)
        await until(lambda: not vendor.registration.busy)
        assert await providers(vendor.board, "shop") == {"vendor-a@localhost": SHOP}
    await vendor.registration.halt()
    stage.clock.advance(LEASE)
    assert await providers(vendor.board, "shop") == {}


async def test_a_restarted_directory_still_knows_its_shops(stage, vendor):
    await stage.directory.stop()
    await stage.agent("directory", DirectoryAgent)
    assert await providers(vendor.board, "shop") == {"vendor-a@localhost": SHOP}
    assert await providers(vendor.board, "bakery") == {}


async def test_withdrawing_removes_the_entry(vendor):
    await vendor.registration.withdraw()
    assert await providers(vendor.board, "shop") == {}


async def test_a_restarted_directory_drops_the_lease_of_an_agent_that_is_gone(stage, vendor):
    await stage.directory.stop()
    await vendor.stop()
    directory = await stage.agent("directory", DirectoryAgent)
    await until(lambda: not any(behaviour.busy for behaviour in directory.behaviours))
    assert await providers((await stage.agent("learning")).board, "shop") == {}
