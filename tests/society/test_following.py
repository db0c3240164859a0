"""A search that is followed as it runs."""

import asyncio
import json

from tests.society.support import hits_page, shop, until


async def test_each_shop_is_told_of_before_the_list(demo, api, market):
    market["hammer"].stall.trouble = "answers 403"
    response = await api.post("/searches/live", data={"query": "coffee"})
    *steps, last = [json.loads(line) for line in (await response.text()).splitlines()]
    assert ["waiting" in step["html"] for step in steps] == [True] * 5 + [False] * 5
    assert sum("forbidden" in step["html"] for step in steps) == 1
    assert (await api.get(last["path"])).status == 200
    await until(lambda: not demo.agents["learning"].board.conversations)


async def test_the_follower_is_told_if_the_learning_agent_stops(society, api):
    async with shop(society, lambda _: asyncio.sleep(60, hits_page("tea"))):
        response = await api.post("/searches/live", data={"query": "tea"})
        assert b"waiting" in await response.content.readline()
        await society.agents["learning"].stop()
        assert "problem" in json.loads((await response.text()).splitlines()[-1])
