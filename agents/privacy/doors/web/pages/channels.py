"""Where alerts are pushed, and when."""

from aiohttp import web

from agents.privacy.actions import channels, feed
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit

HERE = "/you/channels"


@page(f"GET {HERE}")
async def listed(visit: Visit) -> web.Response:
    return visit.render(
        "channels.html",
        channels=(await visit.data(channels.channels))["items"],
        schedule=await visit.data(channels.schedule),
    )


@page(f"POST {HERE}")
async def add(visit: Visit) -> web.Response:
    added = await visit.data(channels.add_channel, url=visit.form.get("url", ""))
    return visit.redirect(HERE, f"Added {added['label']}. Nothing has been sent to it yet.")


@page(f"POST {HERE}/{{channel}}/test")
async def test(visit: Visit) -> web.Response:
    await visit.run(channels.try_channel, **visit.request.match_info)
    return visit.redirect(HERE, "The channel took the test message.")


@page(f"POST {HERE}/{{channel}}/remove")
async def remove(visit: Visit) -> web.Response:
    await visit.run(channels.remove_channel, **visit.request.match_info)
    return visit.redirect(HERE, "Removed the channel.")


@page("POST /you/schedule")
async def schedule(visit: Visit) -> web.Response:
    await visit.run(channels.change_schedule, **visit.edited("quiet", "digest", "cap", "zone"))
    return visit.redirect(HERE, "Saved the schedule.")


@page("POST /you/feed")
async def show_feed(visit: Visit) -> web.Response:
    """Posted, since the first asking makes the address."""
    return visit.render("feed.html", **await visit.data(feed.feed))


@page("POST /you/feed/revoke")
async def revoke_feed(visit: Visit) -> web.Response:
    await visit.run(feed.revoke_feed)
    return visit.redirect(HERE, "The feed's address no longer works.")


PAGES = (listed, add, test, remove, schedule, show_feed, revoke_feed)
