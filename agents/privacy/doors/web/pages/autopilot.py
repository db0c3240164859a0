"""The autopilot's settings, and the bar of suggestions that a page fetches once it is shown."""

from aiohttp import web

from agents.privacy.actions import navigation
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit
from agents.privacy.guidance.guide import WORTH_SAYING
from agents.privacy.guidance.lists import DEVICE as LISTS


@page("GET /you/autopilot")
async def settings(visit: Visit) -> web.Response:
    return visit.render("autopilot.html", **await visit.data(navigation.navigation))


@page("POST /you/autopilot")
async def choose(visit: Visit) -> web.Response:
    await visit.run(navigation.set_navigation, autopilot="autopilot" in visit.form)
    return visit.redirect("/you/autopilot", "Saved.")


@page("POST /you/autopilot/forget")
async def forget(visit: Visit) -> web.Response:
    await visit.run(navigation.forget_presses)
    return visit.redirect("/you/autopilot", "Your presses are forgotten.")


@page("GET /guide")
async def bar(visit: Visit) -> web.Response:
    """For the list whose id is `search`, or else for the dialogue."""
    guide = visit.agent.guide
    course = guide.courses.get(visit.caller.persona)
    is_list = course is not None and course.menu.device == LISTS
    if not course or visit.request.query.get("search") != (
        course.menu.subject if is_list else None
    ):
        return web.Response(status=204)
    await course.answered.wait()
    advice = guide.advice(course)
    advice["suggestions"] = [s for s in advice["suggestions"] if s["confidence"] >= WORTH_SAYING]
    if not (advice["suggestions"] or course.acted):
        return web.Response(status=204)
    return visit.render("guide.html", **advice, taken=course.taken)


@page("POST /guide/{verb:act|cancel|undo}")
async def steer(visit: Visit) -> web.Response:
    match visit.request.match_info["verb"]:
        case "act":
            await visit.run(navigation.autopilot_act, **visit.filled("turn"))
        case "cancel":
            await visit.run(navigation.autopilot_cancel)
        case _:
            await visit.run(navigation.autopilot_undo)
    return web.Response(status=204)


PAGES = (settings, choose, forget, bar, steer)
