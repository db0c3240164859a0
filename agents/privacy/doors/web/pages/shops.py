"""The shops: adding one, their health, and their modules."""

from urllib.parse import quote

from aiohttp import web

from agents.privacy.actions import shop_admin, shops
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.visit import Visit


@page("GET /shops", tab=Tab("Shops", "shop", 40))
async def listed(visit: Visit) -> web.Response:
    return visit.render("shops.html", shops=(await visit.data(shops.shops, limit=1000))["items"])


@page("POST /shops")
async def add(visit: Visit) -> web.Response:
    added = await visit.data(shop_admin.add_shop, **visit.filled("url", "browser"))
    if added["known"]:
        return visit.redirect("/shops", f"{added['name']} is there already.")
    if added["lacks_currency"]:
        hint = 'Its pages name no currency; add one here, as in currency="USD".'
        return visit.redirect(_editor(added["module"]), f"Added {added['name']}. {hint}")
    return visit.back(f"Added {added['name']}, through {added['how']}.", "/shops")


@page("GET /shops/{shop}")
async def editor(visit: Visit) -> web.Response:
    module = await visit.data(shop_admin.show_module, **visit.request.match_info)
    return visit.render("module.html", **module, trial=None)


@page("POST /shops/{shop}/preview")
async def preview(visit: Visit) -> web.Response:
    text = _module_text(visit)
    trial = await visit.data(shop_admin.preview_module, text=text, **visit.filled("query"))
    module = visit.request.match_info["shop"]
    return visit.render("module.html", module=module, text=text, trial=trial)


@page("POST /shops/{shop}")
async def save(visit: Visit) -> web.Response:
    shop = visit.request.match_info["shop"]
    saved = await visit.data(shop_admin.save_module, shop=shop, text=_module_text(visit))
    return visit.redirect(_editor(saved["module"]), f"Saved. {saved['name']} is using it now.")


@page("POST /shops/{shop}/remove")
async def remove(visit: Visit) -> web.Response:
    removed = await visit.data(shop_admin.remove_shop, **visit.request.match_info)
    said = f"Removed {removed['name']}. Its module is kept as shops/{removed['kept_as']}."
    return visit.redirect("/shops", said)


def _editor(module: str) -> str:
    return f"/shops/{quote(module, safe='')}"


def _module_text(visit: Visit) -> str:
    return visit.form.get("text", "").replace("\r\n", "\n")  # browsers send CRLF


PAGES = (listed, add, editor, preview, save, remove)
