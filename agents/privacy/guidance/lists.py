"""Result lists as menus: for these words, which offer does the persona open?"""

from collections.abc import Sequence
from dataclasses import replace

from agents.privacy.actions.declaration import Caller
from agents.privacy.guidance.menu import Choice, Menu, token
from agents.privacy.results import Item, NumberedList, Result
from agents.privacy.wording import hit_details, wish_text
from ontology.shopping import Hit, Results

DEVICE = "lists"


async def offer(caller: Caller, results: Results, shown: Result) -> Result:
    """A list is being shown."""
    hits = {token(hit.offer.url): hit for hit in reversed(results.hits) if not hit.separate}
    if not hits:
        return shown
    guide = caller.agent.guide

    async def take(caller: Caller, key: str) -> Result:
        """Only shows the link: the shop is not visited, and taste learns nothing."""
        guide.show(caller, _settled(menu), "act", key)
        hit = hits[key]
        item = Item(hit.id, hit.offer.title, hit_details(hit, caller.agent.clock.now()))
        return Result([NumberedList([item]), hit.offer.url], {"hit": hit.id, "url": hit.offer.url})

    async def back(caller: Caller) -> Result:
        guide.show(caller, menu, "undo")
        return shown

    choices = {
        key: Choice(hit.id, hit.offer.title, True, hit.offer.url)
        for key, hit in reversed(hits.items())
    }
    menu = Menu(DEVICE, wish_text(results.wish).casefold(), choices, take, back, results.id)
    course = guide.courses.get(caller.persona)
    if course is None or course.menu.subject != results.id:
        guide.show(caller, menu, "begin")
        return await guide.advised(caller, shown)
    if course.menu.choices.keys() != choices.keys():  # the same list, narrowed
        guide.show(caller, _settled(menu), "begin")
    return shown


def opened(caller: Caller, search: str, hits: Sequence[Hit]) -> None:
    guide = caller.agent.guide
    course = guide.courses.get(caller.persona)
    if course and course.menu.subject == search:
        for key in (token(hit.offer.url) for hit in hits[:10]):
            if key in course.menu.choices:
                guide.show(caller, _settled(course.menu), "press", key)


def _settled(menu: Menu) -> Menu:
    """One hit is open, so the autopilot's work is done."""
    choices = {key: choice._replace(safe=False) for key, choice in menu.choices.items()}
    return replace(menu, choices=choices)
