"""Opening, buying and removing hits, from which the persona's taste is learned."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.actions.searching import hit_data, hit_item, latest
from agents.privacy.results import Block, NumberedList, Result
from behaviours.errors import Refused
from behaviours.request import request
from ontology.content import Text
from ontology.roles import Role
from ontology.shopping import Feedback, Noted, Verdict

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
    Command("open N", "Get a hit's link", _saying("browse"), aliases=("browse", "view")),
    Command("buy N", "Get the link to buy a hit, and see more like it", _saying("buy")),
    Command("remove N", "Drop hits, and see fewer like them: remove 2 5-7", _saying("remove")),
)
async def feedback(caller: Caller, arguments: FeedbackArguments) -> Result:
    """Teaches the persona's taste. Shopfolk never places an order itself."""
    search, folded_to = arguments.search, None
    if not search:
        place = await latest(caller)
        # The API answers with every hit; the other doors show each product once, by pages.
        search, folded_to = place.search, None if caller.door == "api" else place.last_shown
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
        numbers = ", ".join(str(hit.id) for hit in noted.hits)
        taught = not all(hit.separate for hit in noted.hits)
        return Result([f"Removed {numbers}." + taught * " Hits like that will rank lower."], data)
    now = caller.agent.clock.now()
    blocks: list[Block] = []
    for hit in noted.hits:
        blocks += [NumberedList([hit_item(hit, now)]), hit.offer.url]
    if arguments.action == "buy":
        blocks.append("Follow the link to buy it. The shop will then see who you are.")
    return Result(blocks, data)


ACTIONS = (feedback,)
