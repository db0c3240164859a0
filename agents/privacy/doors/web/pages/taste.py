"""What was learned, and putting it right."""

from aiohttp import web

from agents.privacy.actions import sharing, taste
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.visit import Notice, Visit


@page("GET /you", tab=Tab("You", "person", 45))
async def profile(visit: Visit) -> web.Response:
    shown = await visit.data(taste.profile)
    suggested = (await visit.data(sharing.suggestions))["items"] if shown["sharing"] else None
    return visit.render("taste.html", **shown, suggested=suggested)


@page("POST /you/corrections")
async def correct(visit: Visit) -> web.Response:
    done = await visit.run(taste.correct, **visit.filled("change", "about", "feature", "value"))
    return visit.redirect("/you", str(done.blocks[0]))


@page("POST /you/rules")
async def set_rule(visit: Visit) -> web.Response:
    rule = visit.filled("stance", "subject", "name")
    done = await visit.run(taste.set_rule, **rule)
    if rule["stance"] != "block":
        return visit.back(str(done.blocks[0]), "/you")
    undo = rule | {"stance": "neutral"}
    return visit.back(Notice(f"Blocked {done.data['understood']}.", "/you/rules", undo), "/you")


@page("POST /you/reset")
async def reset(visit: Visit) -> web.Response:
    return visit.redirect("/you", str((await visit.run(taste.reset_profile)).blocks[0]))


@page("POST /you/sharing")
async def share(visit: Visit) -> web.Response:
    await visit.run(sharing.share, **visit.filled("on"))
    return visit.redirect("/you")


PAGES = (profile, correct, set_rule, reset, share)
