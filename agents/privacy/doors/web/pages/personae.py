"""A user's personae: switching, rotating, exporting and forgetting."""

from contextlib import suppress

from aiohttp import web
from pydantic_core import to_json

from agents.privacy.actions import personae, personae_ending, personae_rotating
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit
from agents.privacy.results import Result
from behaviours.errors import Refused, Setback

HERE = "/you/personae"
_CHANGES = {
    "switch": personae.switch_persona,
    "retire": personae_ending.retire_persona,
    "revive": personae_ending.revive_persona,
}


@page(f"GET {HERE}")
async def listing(visit: Visit) -> web.Response:
    known, rotation = await visit.data(personae.list_personae), None
    with suppress(Setback):  # forgetting must be within reach while the learning agent is down
        rotation = await visit.data(personae_rotating.show_rotation)
    meaning = personae_rotating.meaning
    return visit.render(
        "personae.html", personae=known["items"], rotation=rotation, meaning=meaning
    )


@page(f"POST {HERE}")
async def create(visit: Visit) -> web.Response:
    return _told(visit, await visit.run(personae.new_persona, **visit.filled("name"), switch=True))


@page(f"POST {HERE}/change")
async def change(visit: Visit) -> web.Response:
    if (chosen := _CHANGES.get(visit.form.get("change", ""))) is None:
        raise Refused("invalid", "choose to switch, retire or revive")
    return _told(visit, await visit.run(chosen, **visit.filled("name")))


@page(f"POST {HERE}/rename")
async def rename(visit: Visit) -> web.Response:
    names = visit.filled("name", "to")
    return _told(visit, await visit.run(personae_ending.rename_persona, **names))


@page(f"POST {HERE}/rotation")
async def rotate(visit: Visit) -> web.Response:
    descriptor = dict(one.partition("=")[::2] for one in visit.form.getall("trait", []))
    more = visit.filled("watches", "every_days")
    done = await visit.run(personae_rotating.rotate_persona, descriptor=descriptor, **more)
    return _told(visit, done)


@page(f"POST {HERE}/rotation/stop")
async def stop_rotating(visit: Visit) -> web.Response:
    return _told(visit, await visit.run(personae_rotating.stop_rotating))


@page(f"GET {HERE}/export")
async def export(visit: Visit) -> web.Response:
    body = to_json(await visit.data(personae_ending.export_me), indent=1)
    headers = {"Content-Disposition": 'attachment; filename="shopfolk-export.json"'}
    return web.Response(body=body, content_type="application/json", headers=headers)


@page(f"POST {HERE}/forget")
async def forget(visit: Visit) -> web.Response:
    """Asks by a page, not a dialog, so that it also asks without scripts."""
    given = visit.filled("name", "confirm")
    if "confirm" not in given:
        return visit.render("forget.html", name=given.get("name"))
    what = personae_ending.forget_persona if "name" in given else personae_ending.forget_me
    return _told(visit, await visit.run(what, **given))


def _told(visit: Visit, result: Result) -> web.Response:
    return visit.redirect(HERE, str(result.blocks[0]))


PAGES = (listing, create, change, rename, rotate, stop_rotating, export, forget)
