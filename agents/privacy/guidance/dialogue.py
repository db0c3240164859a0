"""The catalogue's turns as menus. The autopilot answers questions, and stops at a product."""

from collections.abc import Awaitable, Callable

from agents.privacy.actions.declaration import Caller
from agents.privacy.guidance.menu import Choice, Menu, token
from agents.privacy.results import Result
from ontology.catalogue import KEYPAD, Reply, Turn
from ontology.catalogue_hearing import meanings
from ontology.navigation import Event

DEVICE = "catalogue"
_MORE = next(int(digit) for digit, word in KEYPAD.items() if word == "more")
Send = Callable[[Caller, Reply], Awaitable[tuple[Turn, Result]]]


async def begun(caller: Caller, turn: Turn, shown: Result, send: Send) -> Result:
    return await _arrive(caller, turn, shown, send, "begin")


async def answer(caller: Caller, reply: Reply, send: Send) -> Result:
    """Sends the shopper's own reply, and reports what it chose."""
    guide = caller.agent.guide
    course = guide.courses.get(caller.persona)
    asked = course.menu.subject if course else None
    if not isinstance(asked, Turn) or reply.turn not in (None, asked.number):
        return (await send(caller, reply))[1]
    meant = [reply.key] if reply.key else [] if reply.misheard else meanings(asked, reply.said)
    if meant == ["back"] and course and course.acted:
        return await guide.undo(caller)
    guide.stand_down(caller.persona)
    turn, shown = await send(caller, reply)
    if meant == ["start over"] or turn.number != asked.number + 1:
        return await _arrive(caller, turn, shown, send, "begin")
    if len(meant) != 1 or turn.misses:
        guide.show(caller, _menu(turn, send), "cancel")
        return shown
    return await _arrive(caller, turn, shown, send, "press", token(meant[0]))


async def _arrive(
    caller: Caller, turn: Turn, shown: Result, send: Send, event: Event, key: str | None = None
) -> Result:
    caller.agent.guide.show(caller, _menu(turn, send), event, key)
    return await caller.agent.guide.advised(caller, shown)


def _menu(turn: Turn, send: Send) -> Menu:
    safe = turn.step == "question" and not turn.binding
    options = {
        one.key: Choice(one.digit, one.label, safe and not one.binding) for one in turn.options
    }
    if "more" in turn.words:
        options["more"] = Choice(_MORE, "more", safe)
    keys = {token(key): key for key in options}

    async def take(caller: Caller, key: str) -> Result:
        reply = Reply(persona=caller.persona, key=keys[key], turn=turn.number, by_autopilot=True)
        return await _arrive(caller, *await send(caller, reply), send, "act", key)

    async def back(caller: Caller) -> Result:
        reply = Reply(persona=caller.persona, key="back", turn=turn.number)
        return await _arrive(caller, *await send(caller, reply), send, "undo")

    # The products left tell one question from another, however its options are ordered.
    place = f"{turn.catalogue} {turn.step} {turn.remaining}"
    choices = {hidden: options[key] for hidden, key in keys.items()}
    return Menu(DEVICE, place, choices, take, back, turn)
