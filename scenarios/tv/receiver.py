"""The set itself. It changes the picture at once, and tells the navigation agent afterwards."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import aiohttp

from scenarios.tv.television import NAMES, View, press

SHOP_WORDS = {"Z": "start over", "X": "more", "C": "don't mind", "V": "cart"}
_STEPS = "/api/devices/tv/steps"
_CLOSED = {"notice": "", "prompt": "The shop is closed.", "options": (), "words": ()}
_SILENT = {"suggestions": (), "countdown": None, "can_undo": False, "autopilot": False}
Data = Mapping[str, Any]


class Receiver:
    """In the shop, keys go to the catalogue's dialogue, which makes its own suggestions."""

    def __init__(self, api: aiohttp.ClientSession) -> None:
        self.view = View()
        self.turn: Data = _CLOSED
        self._api = api
        self._undoable: list[View] = []
        self._told: asyncio.Task[Data] | None = None

    @property
    def in_shop(self) -> bool:
        return self.view.service == "shop"

    async def begin(self, key: str) -> None:
        self._undoable.clear()
        self._go(View(), "begin")

    async def press(self, key: str) -> None:
        if key == "B" and self._undoable and not self._shop_advice().get("can_undo"):
            self._go(self._undoable.pop(), "undo")
        elif self.in_shop and not self._leaves_shop(key):
            await self._shop_key(key)
        else:
            self._undoable.clear()
            await self._tune(key, "press")

    async def act(self, key: str) -> None:
        if self.in_shop:
            await self._shop("/api/autopilot/act", turn=self._shop_advice().get("turn"))
        elif (told := await self._latest())["countdown"] is not None:
            self._undoable.append(self.view)
            await self._tune(told["suggestions"][0]["key"], "act")

    async def cancel(self, key: str) -> None:
        if self.in_shop:
            await self._call("/api/autopilot/cancel")
            self.turn = {**self.turn, "navigation": {**self._shop_advice(), "countdown": None}}
        else:
            self._go(self.view, "cancel")

    async def autopilot(self, key: str) -> None:
        await self._latest()
        await self._call("/api/navigation", autopilot=key == "on")
        self._told = asyncio.create_task(self._call("/api/devices/tv/suggestions", "GET"))
        self.turn = {**self.turn, "navigation": {**self._shop_advice(), "countdown": None}}

    async def advice(self) -> Data:
        told = await self._latest()
        if not self.in_shop:
            named = [{**one, "label": NAMES.get(one["key"])} for one in told["suggestions"]]
            return {
                **told,
                "suggestions": [s for s in named if s["label"] and s["confidence"] > 0.04],
            }
        shop: Data = {**_SILENT, **self._shop_advice(), "autopilot": told["autopilot"]}
        keyed = [{**one, "key": _shop_key_for(one["number"])} for one in shop["suggestions"]]
        return {**shop, "suggestions": keyed, "can_undo": shop["can_undo"] or bool(self._undoable)}

    async def _tune(self, key: str, event: str) -> None:
        self._go(press(self.view, key), event, key)
        if self.in_shop:
            found = await self._call("/api/catalogues", "GET")
            self.turn = _CLOSED
            for catalogue in found.get("items", ())[:1]:
                await self._shop("/api/dialogue", catalogue=catalogue["name"])

    def _go(self, view: View, event: str, key: str | None = None) -> None:
        self.view = view
        # The autopilot brings the viewer to a page, and never takes it away.
        screen = {"place": view.place, "safe": [] if self.in_shop or view.reading else list(NAMES)}
        earlier = self._told

        async def report() -> Data:
            if earlier:
                await earlier
            return await self._call(_STEPS, event=event, key=key, screen=screen)

        self._told = asyncio.create_task(report())

    def _leaves_shop(self, key: str) -> bool:
        return key in "TNI" or (key == "B" and "back" not in self.turn["words"])

    async def _shop_key(self, key: str) -> None:
        options = self.turn["options"]
        self._undoable.clear()
        if key in "UD":
            await self.cancel(key)
            row = (self.view.row + (1 if key == "D" else -1)) % max(len(options), 1)
            self.view = self.view._replace(row=row)
        else:
            words = {**SHOP_WORDS, "B": "back", "L": "back", "R": "more", "Q": self.view.row + 1}
            await self._shop("/api/dialogue/answers", said=str(words.get(key, key)))

    def _shop_advice(self) -> Data:
        return self.turn.get("navigation", {}) if self.in_shop else {}

    async def _shop(self, path: str, **body: object) -> None:
        turn = await self._call(path, **body)
        self.turn = turn if "prompt" in turn else {**self.turn, "navigation": {}}
        self.view = self.view._replace(row=0)

    async def _latest(self) -> Data:
        return {**_SILENT, **(await asyncio.shield(self._told) if self._told else {})}

    async def _call(self, path: str, method: str = "POST", /, **body: object) -> Data:
        with suppress(aiohttp.ClientError):
            async with self._api.request(method, path, json=body, raise_for_status=True) as answer:
                return dict(await answer.json())
        return {}


def _shop_key_for(number: int) -> str:
    return str(number) if number <= 5 else "X"
