import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from agents.privacy import store
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.request import request
from ontology.catalogue import ShareLogs
from ontology.content import Done
from scenarios.car_city import cars_csv
from scenarios.process import api_session
from tests.society.support import get, post, search

pytestmark = pytest.mark.embedded
CARS = cars_csv(80)


async def answer(api, *replies, **more):
    for said in replies:
        turn = await post(api, "/api/dialogue/answers", said=said, **more)
    return turn


async def reach(api, **more):
    turn = await post(api, "/api/dialogue", catalogue="cars", **more)
    while turn["step"] == "question":
        turn = await answer(api, str(len(turn["options"])), **more)
    return turn["product"]


async def mine(society, clock):
    clock.advance(timedelta(minutes=2))
    await society.settle()


async def first_options(api, **more):
    turn = await post(api, "/api/dialogue", catalogue="cars", **more)
    return [option["label"] for option in turn["options"]]


def stored(folder):
    path = folder.database_url("catalogue").removeprefix("sqlite:///")
    with closing(sqlite3.connect(path)) as db:
        return "\n".join(db.iterdump())


async def test_rebuilding_disturbs_no_dialogue_and_forgetting_leaves_nothing(
    society, api, clock, folder
):
    (folder.catalogues / "cars.csv").write_text(CARS)
    await get(api, "/api/catalogues")
    before, impersonal = stored(folder), await first_options(api)
    product = await reach(api)
    bought = await answer(api, "add to the cart", "buy it", "yes")
    assert bought["purchase"]["link"].startswith("https://car-city.example/")
    booked = await answer(api, "book", "1", "1", "yes")
    assert (await get(api, "/api/viewings"))["items"] == [booked["booking"]]
    assert (await get(api, "/api/viewings", everyone="true"))["items"] == [booked["booking"]]
    await mine(society, clock)
    assert [o["label"] for o in (await answer(api, "start over"))["options"]] == impersonal
    assert (await first_options(api))[0] == product["name"]
    assert (await api.delete("/api/browsing")).status == 200
    await society.settle()
    assert stored(folder) == before


async def test_a_dialogue_survives_a_restart_and_a_change_of_its_file(folder, clock):
    folder.create()
    (file := folder.catalogues / "cars.csv").write_text(CARS)
    settings = load_settings(folder.settings)
    async with Society(folder, settings, clock=clock) as one, api_session(one.access) as api:
        await post(api, "/api/commands", text="browse cars")
        turn = await answer(api, "don't mind", "2")
        del turn["navigation"]
    file.write_text("name,colour\nmug,red\njug,blue\n")
    async with Society(folder, settings, clock=clock) as two, api_session(two.access) as api:
        assert await get(api, "/api/dialogue") == turn
        assert (await post(api, "/api/commands", text="back"))["data"]["remaining"] == 80
        assert await first_options(api) == ["mug", "jug"]
        file.write_text("name,name\na,b\n")
        assert "two columns" in (await get(api, "/api/catalogues"))["items"][0]["fault"]
        assert await first_options(api) == ["mug", "jug"]


async def test_new_customers_start_from_five_who_opted_in(society, api, clock):
    await post(api, "/api/catalogues", name="cars", csv=CARS)
    impersonal = await first_options(api)
    for name in "abcde":
        await post(api, "/api/personae", name=name)
        product = await reach(api, persona=name)
    # Each user has one place among those who share, so four stand in for other users'.
    privacy = society.agents["privacy"]
    for name in "abcd":
        persona = await privacy.database.run(store.persona_named, "owner", name)
        await request(privacy.board, "catalogue", ShareLogs(persona=persona, sharing=True), Done)
    await mine(society, clock)
    assert await first_options(api) == impersonal
    await post(api, "/api/profile/sharing", persona="e", on=True)
    await society.settle()
    assert (await first_options(api))[0] == product["name"]
    await post(api, "/api/profile/sharing", persona="e", on=False)
    await society.settle()
    assert await first_options(api) == impersonal


async def test_the_dialogue_runs_from_an_imported_document(society, api):
    await post(api, "/api/catalogues", name="cars", csv=CARS)
    usual, address = await first_options(api), "/api/catalogues/cars/tree"
    edited = (await get(api, address))["pmml"].replace(
        'name="label" value="', 'name="label" value="my '
    )
    assert (await api.put(address, json={"pmml": "<PMML/>"})).status == 400
    assert (await api.put(address, json={"pmml": edited})).status == 200
    assert (await first_options(api))[-1].startswith("my ")
    await api.delete(address)
    assert await first_options(api) == usual


async def test_browse_narrows_a_search_and_commands_still_work(demo, owner, api):
    await owner.ask("search coffee")
    assert "Browsing your search" in await owner.ask("browse")
    assert "Which" in await owner.ask("more")
    assert "http://" in await owner.ask("open 1")
    await owner.ask("search tea")
    assert "Say: open N" in await owner.ask("more")
    results = await search(api, "coffee")
    turn = await post(api, "/api/dialogue", search=results["id"])
    assert turn["remaining"] == len(results["hits"])
    while turn["step"] == "question":
        turn = await answer(api, "2")
    purchase = (await answer(api, "buy", "yes"))["purchase"]
    assert {hit["id"]: hit["url"] for hit in results["hits"]}[purchase["hit"]] == purchase["link"]
