"""The catalogue's dialogue, by buttons or the keypad."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from aiohttp import web

from agents.privacy.actions import catalogue, catalogue_admin
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.visit import Visit
from behaviours.errors import Refused
from ontology.catalogue import KEYPAD


@page("GET /browse", tab=Tab("Browse", "tag", 15))
async def browse(visit: Visit) -> web.Response:
    turn = None
    with suppress(Refused):  # no dialogue has begun
        turn = await visit.data(catalogue.resume_dialogue)
    return await _shown(visit, turn)


@page("POST /browse")
async def choose(visit: Visit) -> web.Response:
    if given := visit.filled("catalogue"):
        return await _shown(visit, await visit.data(catalogue.browse, **given))
    return await _shown(visit, await visit.data(catalogue.answer, **visit.filled("key", "turn")))


async def _shown(visit: Visit, turn: Mapping[str, Any] | None) -> web.Response:
    listed = await visit.data(catalogue_admin.catalogues)
    return visit.render("browse.html", turn=turn, catalogues=listed["items"], keypad=KEYPAD)


PAGES = (browse, choose)
