"""Importing watches, by way of a preview, and exporting them."""

from aiohttp import web

from agents.privacy.actions import transfer
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit
from agents.privacy.transfer.importer import MAX_BYTES
from behaviours.errors import Refused

HERE = "/watches/import"


@page(f"GET {HERE}")
async def form(visit: Visit) -> web.Response:
    return visit.render("import.html", job=None)


@page(f"POST {HERE}", max_bytes=MAX_BYTES)
async def preview(visit: Visit) -> web.Response:
    file, pasted = visit.files.get("file"), visit.form.get("list", "").strip()
    if bool(file) == bool(pasted):
        raise Refused("invalid", "choose a file or paste a list" + bool(file) * ", but not both")
    job = await visit.data(transfer.start_import, content=file or pasted, preview=True)
    return visit.redirect(f"{HERE}/{job['id']}")


@page(f"GET {HERE}/{{number}}")
async def progress(visit: Visit) -> web.Response:
    cursor = visit.request.query.get("after")
    job = await visit.data(transfer.show_import, **visit.request.match_info, cursor=cursor)
    response = visit.render("import.html", job=job)
    if job["state"] in ("reading", "adding"):
        response.headers["Refresh"] = "2"
    return response


@page(f"POST {HERE}/{{number}}")
async def confirm(visit: Visit) -> web.Response:
    job = await visit.data(transfer.confirm_import, **visit.request.match_info)
    if job["state"] == "done":
        return visit.redirect("/watches", job["summary"])
    return visit.redirect(f"{HERE}/{job['id']}")


@page("GET /watches/export/{name}")
async def export(visit: Visit) -> web.Response:
    file = await visit.data(transfer.export, **visit.request.match_info)
    headers = {"Content-Disposition": f'attachment; filename="{file["name"]}"'}
    return web.Response(text=file["text"], content_type=file["media_type"], headers=headers)


PAGES = (form, preview, progress, confirm, export)
