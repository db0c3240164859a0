"""The catalogue dialogue, as the chat, the web page and the API hold it."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from pydantic import Field

from agents.privacy import store
from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.actions.feedback import feedback, read_numbers
from agents.privacy.actions.searching import recalled
from agents.privacy.guidance import dialogue
from agents.privacy.results import Block, Item, NumberedList, Result
from agents.privacy.wording import counted
from behaviours.errors import Refused, Setback
from behaviours.request import query, request
from ontology.catalogue import Browse, CatalogueName, Reply, Resume, Turn
from ontology.catalogue_hearing import exact_meanings
from ontology.content import Text
from ontology.roles import Role

# A large catalogue that has just been saved is read first.
PATIENCE = timedelta(seconds=120)
_WORTH_SAYING = ("more", "don't mind", "back", "help", "stop")


class BrowseArguments(Arguments):
    catalogue: CatalogueName | None = Field(None, description="Its name, or a part of it.")
    search: Text | None = Field(None, description="The id of a search whose hits to narrow.")


class AnswerArguments(Arguments):
    key: Text | None = Field(None, description="An option's key, or one of the turn's words.")
    said: Text = Field("", description="What was typed, pressed or said. Nothing is silence.")
    misheard: bool = Field(False, description="Something was said, but not made out.")
    turn: int | None = Field(None, description="The turn's number, to guard against a late answer.")


@action(
    "POST /api/dialogue",
    Command(
        "browse [CATALOGUE]",
        "Find a product by a few questions: in a catalogue, or among your latest hits",
        lambda words: {"catalogue": words.strip() or None},
    ),
)
async def browse(caller: Caller, arguments: BrowseArguments) -> Result:
    """Starts a dialogue. By default it narrows the latest search, or else the only catalogue."""
    name, search = arguments.catalogue, arguments.search
    if name and search:
        raise Refused("invalid", "give a catalogue or a search, not both")
    latest = await _latest_search(caller)
    if name and name.isdecimal() and len(name) < 4 and latest:
        return await feedback.run(caller, {"hit": read_numbers(name), "action": "browse"})
    if name or not (search := search or latest):
        asked = Browse(persona=caller.persona, catalogue=name)
    else:
        # Some shops' terms keep their hits out of ranking and storage.
        hits = tuple(hit for hit in (await recalled(caller, search)).hits if not hit.separate)
        asked = Browse(persona=caller.persona, search=search, hits=hits)
    turn = await request(caller.board, Role.CATALOGUE, asked, Turn, PATIENCE)
    first = await _focused(caller, turn, f"Browsing {turn.catalogue}.")
    return await dialogue.begun(caller, turn, first, _send)


@action(
    "POST /api/dialogue/answers",
    Command(
        "answer WORDS",
        "Answer the question; the word or digit alone will do",
        lambda words: {"said": words},
    ),
)
async def answer(caller: Caller, arguments: AnswerArguments) -> Result:
    """Answers the current turn, and gives the next."""
    reply = Reply(persona=caller.persona, **arguments.model_dump(exclude={"persona"}))
    return await dialogue.answer(caller, reply, _send)


async def _send(caller: Caller, reply: Reply) -> tuple[Turn, Result]:
    turn = await request(caller.board, Role.CATALOGUE, reply, Turn, PATIENCE)
    if (bought := turn.purchase) and bought.search:
        with suppress(Setback):  # the link matters more than the lesson
            await feedback.run(
                caller, {"search": bought.search, "hit": bought.hit, "action": "buy"}
            )
    return turn, await _focused(caller, turn)


@action("GET /api/dialogue", Command("continue", "Go on with the dialogue, from any door"))
async def resume_dialogue(caller: Caller, arguments: Arguments) -> Result:
    """The current turn of the persona's dialogue."""
    return await _focused(caller, await current_turn(caller))


async def current_turn(caller: Caller) -> Turn:
    return await query(caller.board, Role.CATALOGUE, Resume(persona=caller.persona), Turn, PATIENCE)


async def as_answer(caller: Caller, line: str, is_command: bool) -> Result | None:
    """In a dialogue, a line is an answer unless it is a command that the turn has no use for."""
    focus = await caller.agent.database.run(store.place, caller.persona, _focus(caller))
    if focus and focus.last_shown and focus.search == await _latest_search(caller):
        try:
            if not is_command or _is_answer(await current_turn(caller), line):
                return await answer.run(caller, {"said": line})
        except Setback as setback:
            if setback.reason.code != "not-found" and not is_command:
                raise
    return None


def _is_answer(turn: Turn, line: str) -> bool:
    """At a product, a bare "buy" is its option."""
    opening = [option.label.split()[0] for option in turn.options]
    return bool(exact_meanings(turn, line)) or (
        turn.step == "product" and line.strip().lower() in opening
    )


def shown(turn: Turn, *before: str) -> Result:
    link = turn.purchase.link if turn.purchase else ""
    blocks: list[Block] = [line for line in (*before, turn.notice, link) if line]
    left = f"{counted(turn.remaining, 'product')}. " if turn.step == "question" else ""
    blocks.append(left + turn.prompt)
    if turn.options:
        blocks.append(NumberedList([Item(option.digit, option.label) for option in turn.options]))
    if words := [word for word in _WORTH_SAYING if word in turn.words]:
        blocks.append(f"{'Or say' if turn.options else 'Say'}: {', '.join(words)}.")
    data: dict[str, Any] = turn.model_dump(mode="json")
    return Result(blocks, data)


async def _focused(caller: Caller, turn: Turn, *before: str) -> Result:
    """The dialogue has this door's attention until it ends, or a later search takes it."""
    place = store.Place(await _latest_search(caller), turn.step != "ended")
    if place != await caller.agent.database.run(store.place, caller.persona, _focus(caller)):
        await caller.agent.database.run(store.save_place, caller.persona, _focus(caller), place)
    return shown(turn, *before)


def _focus(caller: Caller) -> str:
    return f"dialogue at {caller.door}"


async def _latest_search(caller: Caller) -> str:
    place = await caller.agent.database.run(store.place, caller.persona, caller.door)
    return place.search if place else ""


ACTIONS = (browse, answer, resume_dialogue)
