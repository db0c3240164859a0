"""Imports and exports, through the whole society."""

import csv
import io
import json

import pytest

from scenarios.process import shopfolk
from tests.society.support import get, post
from tests.society.test_watching import check, kinds, open_shelf, watch

pytestmark = pytest.mark.embedded


async def download(api, name):
    async with api.get(f"/api/export/{name}", raise_for_status=True) as response:
        return await response.read()


async def upload(api, content):
    async with api.post("/api/import/file?wait=60", data=content) as response:
        return await response.json()


async def remove_all(api):
    for item in (await get(api, "/api/watches"))["items"]:
        (await api.delete(f"/api/watches/{item['id']}")).close()


async def test_an_export_imports_back_whole(demo, api):
    async with open_shelf() as shelf:
        urls = [shelf.stock("a", "100"), shelf.stock("b", "90")]
        await post(api, "/api/watches", urls=urls, title="=1+1", below=1.255, until="3 weeks")
        await post(api, "/api/watches", query="nightjar -decaf in stores under 30 usd", every="90m")
        paused = await watch(api, shelf.stock("c", "5"), drop_percent=10, lowest_in=30)
        await check(api)
        shelf.stock("b", "80")
        before = await check(api)
        (await api.patch(f"/api/watches/{paused}", json={"paused": True})).close()
        whole, table = await download(api, "shopfolk.json"), await download(api, "watches.csv")
        plans = json.loads(whole)["watches"]
        assert [len(past["points"]) for past in plans[0]["histories"]] == [1, 2]
        assert plans[1]["histories"]
        history = (await download(api, "history.csv")).decode("utf-8-sig")
        rows = csv.DictReader(io.StringIO(history))
        assert [float(row["price"]) for row in rows if row["url"] == urls[1]] == [90, 80]
        assert b'"\'=1+1"' in table

        await remove_all(api)
        assert (await upload(api, whole))["added"] == 3
        assert kinds(await check(api)) == kinds(before)
        assert await download(api, "shopfolk.json") == whole
        assert (await upload(api, table))["added"] == 0

        await remove_all(api)
        assert (await upload(api, table))["added"] == 3
        again = json.loads(await download(api, "shopfolk.json"))["watches"]
        assert [p | {"histories": 0} for p in again] == [p | {"histories": 0} for p in plans]


async def test_a_preview_adds_nothing_and_an_import_changes_no_watch(society, api):
    async with open_shelf() as shelf:
        one, two = shelf.stock("a", "100"), shelf.stock("b", "100")
        job = await post(api, "/api/import", content=f"{one} 5\n{two} 6\nx", preview=True, wait=60)
        assert (job["state"], job["new"], job["skipped"]) == ("preview", 2, 1)
        assert (await get(api, "/api/watches"))["items"] == []
        await watch(api, one, below=70)
        job = await post(api, "/api/import/confirm", number=job["id"])
        assert (job["state"], job["added"], job["skipped"]) == ("done", 1, 2)
        assert [w["below"] for w in (await get(api, "/api/watches"))["items"]] == ["70", "6"]


async def test_files_need_the_token(society, api):
    for method, path in (("POST", "/api/import/file"), ("GET", "/api/export/watches.csv")):
        async with api.request(method, path, headers={"Authorization": "Bearer x"}) as response:
            assert response.status == 401


async def test_the_commands(society, folder, tmp_path):
    data, listed = ("--data", tmp_path / "data"), tmp_path / "list.csv"
    rows = "".join(f"http://127.0.0.1:9/p/{n},yes\n" for n in range(250))
    listed.write_text(f"link,paused\n{rows}oops,no\n")
    status, said = await shopfolk("import", listed, *data)
    assert status == 0
    assert "Skipped line 252: there is no web address" in said
    assert "Added 250 watches" in said
    assert await shopfolk("export", tmp_path / "all.json", *data) == (0, "")
    assert len(json.loads((tmp_path / "all.json").read_text())["watches"]) == 250
    status, said = await shopfolk("export", listed, *data)
    assert (status, "File exists" in said) == (1, True)
