"""Opening, buying and removing hits, from which the persona's taste is learned."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.actions.searching import hit_data, hit_item, latest
from agents.privacy.guidance import lists
from agents.privacy.results import Block, NumberedList, Result
from behaviours.errors import Refused
from behaviours.request import request
from ontology.content import Text
from ontology.roles import Role
from ontology.shopping import Feedback, Noted, Verdict
from ontology.taste import Restore, Restored

MAX_AT_ONCE = 1000
HitNumbers = Annotated[
    tuple[int, ...],
    BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given]),
    Field(min_length=1, max_length=MAX_AT_ONCE, description="A hit's id, or a list of them."),
]


class FeedbackArguments(Arguments):
    search: Text | None = Field(None, description="The search's id; by default, the latest.")
    hit: HitNumbers
    action: Verdict
    folded_to: int | None = Field(
        None, description="If each product was shown once, the id of the last that was shown."
    )


class UndoArguments(Arguments):
    search: Text | None = Field(None, description="The search's id; by default, the latest.")
    hit: HitNumbers | None = Field(None, description="By default, those of the latest removal.")


def read_numbers(words: str) -> list[int]:
    """Numbers from a list, as in `3`, `#3`, `2, 5 and 7` or `4-6`."""
    numbers: list[int] = []
    for part in re.sub(r"\s*-\s*", "-", words).replace(",", " ").split() or [""]:
        if part.lower() == "and":
            continue
        match = re.fullmatch(r"#?([0-9]{1,4})(?:-([0-9]{1,4}))?\.?", part)
        if match is None or int(match[2] or match[1]) < int(match[1]):
            raise Refused("invalid", "give a number from the list, such as 3, or several: 2 5-7")
        numbers += range(int(match[1]), int(match[2] or match[1]) + 1)
        if len(numbers) > MAX_AT_ONCE:
            raise Refused("invalid", f"that is more than {MAX_AT_ONCE:,} numbers")
    return numbers


def _saying(verdict: Verdict) -> Callable[[str], dict[str, Any]]:
    return lambda words: {"hit": read_numbers(words), "action": verdict}


@action(
    "POST /api/feedback",
    Command("open N", "Get a hit's link", _saying("browse"), aliases=("view",)),
    Command("buy N", "Get the link to buy a hit, and see more like it", _saying("buy")),
    Command("remove N", "Drop hits, and see fewer like them: remove 2 5-7", _saying("remove")),
)
async def feedback(caller: Caller, arguments: FeedbackArguments) -> Result:
    """Teaches the persona's taste. Shopfolk never places an order itself."""
    search, folded_to = arguments.search, arguments.folded_to
    if not search:
        place = await latest(caller)
        # The API answers with every hit; the other doors show each product once, by pages.
        search, folded_to = place.search, folded_to if caller.door == "api" else place.last_shown
    said = Feedback(
        persona=caller.persona,
        search=search,
        folded_to=folded_to,
        hits=arguments.hit,
        action=arguments.action,
    )
    noted = await request(caller.board, Role.LEARNING, said, Noted)
    data = {"hits": [hit_data(hit) for hit in noted.hits]}
    if arguments.action == "remove":
        numbers = _runs(hit.id for hit in noted.hits)
        taught = not all(hit.separate for hit in noted.hits)
        lower = taught * " Hits like that will rank lower."
        return Result([f'Removed {numbers}.{lower} "undo" takes it back.'], data)
    lists.opened(caller, search, noted.hits)
    now = caller.agent.clock.now()
    blocks: list[Block] = []
    for hit in noted.hits:
        blocks += [NumberedList([hit_item(hit, now)]), hit.offer.url]
    if arguments.action == "buy":
        blocks.append("Follow the link to buy it. The shop will then see who you are.")
    return Result(blocks, data)


@action(
    "POST /api/feedback/undo",
    Command(
        "undo [N]",
        "Take back the latest removal, or that of some hits",
        lambda words: {"hit": read_numbers(words)} if words.strip(".") else {},
        aliases=("restore", "undo remove"),
    ),
)
async def undo(caller: Caller, arguments: UndoArguments) -> Result:
    """Brings removed hits back, and takes back what their removal taught."""
    search = arguments.search or (arguments.hit and (await latest(caller)).search)
    asked = Restore(persona=caller.persona, search=search or None, hits=arguments.hit or ())
    restored = await request(caller.board, Role.LEARNING, asked, Restored)
    lesson = "as if never removed" if restored.unlearned else "too late to unlearn the removal"
    return Result([f"Restored {_runs(restored.hits)}, {lesson}."], restored.model_dump(mode="json"))


def _runs(numbers: Iterable[int]) -> str:
    """As they are typed: 2, 5-7."""
    steps = groupby(enumerate(sorted(numbers)), lambda item: item[1] - item[0])
    runs = ([number for _, number in run] for _, run in steps)
    return ", ".join(f"{r[0]}-{r[-1]}" if len(r) > 2 else ", ".join(map(str, r)) for r in runs)


ACTIONS = (feedback, undo)
