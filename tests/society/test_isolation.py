"""Every declared action is tried on one user's things, by another user and by the owner."""

from decimal import Decimal

import pytest

from agents.privacy.actions import ACTIONS
from agents.privacy.doors.web.pages import all_pages
from tests.society.household import member, say, status
from tests.society.support import get, post, search

MARK = "zqmark"
# These affect everybody, or concern other people.
OWNERS = {
    *("add_shop", "remove_shop", "check_shop", "show_module", "save_module", "preview_module"),
    *("give_rates", "fetch_rates", "add_catalogue", "remove_catalogue"),
    *("society", "society_agent", "society_conversations", "society_trace"),
    *("invite", "users", "remove_user", "set_quotas"),
    *("activity", "suspend", "reinstate", "unmask"),
}
# These name a thing, and for somebody else's they must say that there is none.
NAMING = {
    *("recall", "feedback", "undo", "compare", "why", "browse", "cancel_viewing"),
    *("show_watch", "edit_watch", "remove_watch", "check_watches", "pick_price", "add_watch"),
    *("new_hits", "price_history", "confirm_import", "show_import"),
    *("try_channel", "remove_channel", "revoke_token", "switch_persona"),
    *("rename_persona", "retire_persona", "revive_persona", "forget_persona"),
}
# These act on the caller's own things, whatever the caller has.
OWN = {
    *("search", "more", "rates", "shops", "read_page", "start_import", "export"),
    *("answer", "resume_dialogue", "catalogues", "export_tree", "import_tree", "drop_tree"),
    *("forget_browsing", "viewings", "profile", "correct", "set_rule", "reset_profile"),
    *("privacy_level", "set_privacy_level"),
    *("share", "suggestions", "list_personae", "new_persona", "list_watches", "list_alerts"),
    *("set_navigation", "navigation", "forget_presses", "device_step", "device_suggestions"),
    *("autopilot_act", "autopilot_cancel", "autopilot_undo"),
    *("add_channel", "channels", "schedule", "change_schedule", "feed", "revoke_feed"),
    *("account", "chat_account", "tokens", "new_token", "pair", "unpair", "new_login"),
    *("login_link", "export_me", "forget_me", "show_rotation", "rotate_persona", "stop_rotating"),
}
VIEWS = (
    "personae watches alerts history channels schedule profile tokens account feed navigation "
    "viewings import dialogue privacy"
)


def test_every_action_has_one_ruling():
    assert sorted(action.name for action in ACTIONS) == sorted([*OWNERS, *NAMING, *OWN])


async def furnish(ann, demo):
    """Gives her one of everything, and returns arguments that name those things."""
    api, larder = ann.api, demo.market["larder"]
    await say(api, f"persona new {MARK}")
    found = await search(api, "nightjar kenya in stores")
    hit = next(hit for hit in found["hits"] if hit["url"].startswith(larder.url))
    watch = await post(api, "/api/watches", url=hit["url"], title=MARK)
    await post(api, "/api/checks")
    for good in larder.stall.find("nightjar kenya"):
        larder.stall.changes[good.id] = {"price": Decimal(1)}
    await post(api, "/api/checks")
    assert (await get(api, "/api/alerts"))["items"]
    for line in (f"block {MARK}", "cap 7", f"new token {MARK}", "autopilot on"):
        await say(api, line)
    await post(api, "/api/dialogue", search=found["id"])
    job = await post(api, "/api/import", content=f"{larder.url}/{MARK}", preview=True)
    [channel] = (await get(api, "/api/channels"))["items"]
    return {
        "search": found["id"],
        "hit": hit["id"],
        "watch": watch["id"],
        "number": job["id"],
        "channel": channel["id"],
        "name": MARK,
    }


def arguments_for(action, hers, demo):
    url = demo.market["larder"].url
    plain = {"query": "tea", "action": "remove", "change": "more", "stance": "block", "on": True}
    plain |= {"table": "x", "pmml": "<PMML/>", "device": "tv", "turn": 1, "candidate": 1}
    plain |= {"content": f"{url}/p/1", "url": url, "shop": "larder", "text": "x", "name": "mine"}
    plain |= {
        "reference": "1",
        "id": "0123456789ab",
        "reason": "x",
        "to": "other",
        "level": "standard",
        "descriptor": {},
    }
    fields = action.arguments.model_fields
    given = {name: plain.get(name) for name, field in fields.items() if field.is_required()}
    if action.name in NAMING:
        given |= {name: value for name, value in hers.items() if name in fields}
    own = {"change_schedule": {"cap": 1}, "set_navigation": {"autopilot": False}}
    own |= {"add_channel": {"url": "chat"}, "edit_watch": {"paused": True}}
    own |= {"correct": {"about": "tea"}, "answer": {"said": "1"}}
    own |= {name: {"confirm": True} for name in ("forget_persona", "forget_me")}
    return given | own.get(action.name, {})


async def call(api, action, given):
    method, path = action.route.split()
    body = {name: value for name, value in given.items() if f"{{{name}}}" not in path}
    async with api.request(method, path.format(**given), json=body) as response:
        return response.status, await response.text()


async def faulty_pages(browser):
    for page in all_pages():
        if page.method == "GET" and "{" not in page.path:
            async with browser.get(page.path) as response:
                allowed = response.status != 403
                if allowed == (page.audience == "owner") or MARK in await response.text():
                    yield page.path, response.status


@pytest.mark.embedded
async def test_nobody_sees_or_touches_what_is_anothers(demo, api):
    async def hers_now():
        await demo.settle()
        return {view: await get(ann.api, f"/api/{view}") for view in VIEWS.split()}

    async with member(api, "ann") as ann, member(api, "bob") as bob:
        hers = await furnish(ann, demo)
        await say(api, "society")
        before = await hers_now()
        faults = [fault async for fault in faulty_pages(bob.browser)]
        assert await status(bob.api, "/api/viewings?everyone=true") == 403
        # Last, the one that ends the caller's login.
        for action in sorted(ACTIONS, key=lambda action: action.name == "new_login"):
            given = arguments_for(action, hers, demo)
            for who in (bob.api,) if action.name in OWNERS else (bob.api, api):
                code, text = await call(who, action, given | {"persona": MARK})
                if code != 404 or "no persona named" not in text:
                    faults.append((action.name, "as her persona", code, text))
                code, text = await call(who, action, given)
                if action.name in OWN:
                    right = code < 500 and code not in (401, 403) and MARK not in text
                else:
                    right = code == (403 if action.name in OWNERS else 404)
                if not right:
                    faults.append((action.name, code, text[:200]))
        assert not faults, "\n".join(map(str, faults))
        for view in ("", "/conversations", "/conversations/latest?reveal=true"):
            assert MARK not in await (await api.get(f"/api/society{view}")).text()
        assert await hers_now() == before
