import asyncio
import os

import pytest
import uvloop
from hypothesis import settings

# The loop that the product runs on. SPADE would otherwise switch to it in the middle of a test.
asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CI"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
