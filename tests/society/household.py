from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp

from scenarios.process import api_session
from tests.society.support import post

JSON = {"Accept": "application/json"}


async def say(api, line, status=200):
    answer = await post(api, "/api/commands", status, text=line)
    return answer.get("text") or answer["error"]


@asynccontextmanager
async def member(owner_api, name):
    """Invites a user, who joins: `access`, an `api`, and a `browser` that is logged in."""
    url = (await post(owner_api, "/api/invitations", name=name))["url"]
    address, jar = url.partition("/join/")[0], aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(address, cookie_jar=jar) as browser:
        async with browser.post(url, headers=JSON) as response:
            assert response.status == 200, await response.text()
            access = await response.json()
        (await browser.post("/login", data={"token": access["token"]})).close()
        async with api_session(access) as api:
            yield SimpleNamespace(access=access, api=api, browser=browser, url=url)


async def status(session, path, method="GET", **options):
    async with session.request(method, path, **options) as response:
        return response.status
