"""A test that uses `xmpp`, directly or not, runs on each server. Mark it `embedded` to opt out."""

import logging
import shutil
import subprocess
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from agents.runtime.agent import SocietyAgent
from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.clock import SteppedClock
from scenarios.market.market import DemoSociety, open_market
from scenarios.person import Person
from scenarios.play.stage import OPENING_TIME
from scenarios.process import api_session, write_settings
from scenarios.prosody import Prosody, free_port, wait_for_port


def pytest_generate_tests(metafunc):
    if "xmpp" in metafunc.fixturenames:
        only_embedded = metafunc.definition.get_closest_marker("embedded")
        servers = ["embedded"] if only_embedded else ["embedded", "prosody"]
        metafunc.parametrize("xmpp", servers, indirect=True)


@pytest.fixture(scope="session")
def prosody(tmp_path_factory):
    if shutil.which("prosody") is None:
        pytest.skip("needs Prosody (Debian: prosody)")
    with Prosody(tmp_path_factory.mktemp("prosody")) as server:
        server.passwords = tmp_path_factory.mktemp("passwords")
        yield server


@pytest.fixture
def xmpp(request, tmp_path):
    """The [xmpp] settings."""
    if request.param == "embedded":
        yield {"port": 0}
        return
    # Creating accounts is slow, so each test starts with the passwords of those before it.
    server, secrets = request.getfixturevalue("prosody"), tmp_path / "data" / "secrets"
    shutil.copytree(server.passwords, secrets)
    yield server.settings
    for password in secrets.glob("*.password"):
        shutil.copy(password, server.passwords)


@pytest.fixture
def folder(tmp_path, xmpp):
    write_settings(tmp_path / "data", xmpp=xmpp)
    return DataFolder(tmp_path / "data")


@pytest.fixture
def clock():
    """It runs, so that pacing and deadlines work by themselves, and it can be stepped."""
    return SteppedClock(OPENING_TIME, running=True)


@pytest.fixture
def messages():
    """Every envelope that the agents have sent."""
    return []


@pytest.fixture(autouse=True)
def no_silent_crash(request, caplog):
    yield
    crashes = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not crashes or request.node.get_closest_marker("crashes")


@pytest.fixture
async def market(clock):
    async with open_market(clock) as market:
        for shop in market.values():
            shop.stall.seconds = 0
        yield market


@pytest.fixture
async def demo(folder, market, clock, messages):
    """A whole society, with the five demo shops."""
    settings = load_settings(folder.settings)
    async with DemoSociety(folder, settings, market, clock, messages.append) as society:
        yield society


@pytest.fixture
async def society(folder, clock, messages):
    """A whole society, with no shops yet."""
    settings = load_settings(folder.settings)
    async with Society(folder, settings, clock=clock, tap=messages.append) as society:
        yield society


@pytest.fixture
def running(request):
    """The test's `demo` if it asks for one, and otherwise a `society`."""
    return request.getfixturevalue("demo" if "demo" in request.fixturenames else "society")


@pytest.fixture
async def owner(folder, running):
    async with Person(running.access["xmpp"]) as person:
        yield person


@pytest.fixture
async def api(folder, running):
    async with api_session(running.access) as session:
        yield session


@pytest.fixture
async def stage(folder, messages):
    """Only a server, and a clock that stands still. `stage.agent(name)` starts a bare agent."""
    clock, settings = SteppedClock(OPENING_TIME), load_settings(folder.settings)
    async with (
        Society(folder, settings, roles=(), clock=clock, tap=messages.append) as society,
        AsyncExitStack() as stack,
    ):

        async def agent(name, kind=SocietyAgent):
            started = kind(await society.context_for(name))
            await started.start()
            stack.push_async_callback(started.stop)
            return started

        society.agent = agent
        yield society


@pytest.fixture(scope="session")
def oscar(tmp_path_factory):
    """The address of a real django-oscar shop."""
    root = Path(__file__).parents[2]
    python = root / ".venv-oscar" / "bin" / "python"
    if not python.exists():
        pytest.skip("needs django-oscar (make .venv-oscar)")
    port = free_port()
    command = [python, root / "tests/oscar/shop.py", tmp_path_factory.mktemp("oscar"), str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
