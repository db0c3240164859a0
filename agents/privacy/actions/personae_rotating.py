"""Trading a persona for a new one, which starts from no more than its user has chosen."""

import re
from typing import Any

from pydantic import Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.lifecycle import errands
from agents.privacy.lifecycle.errands import Days, Plan
from agents.privacy.lifecycle.rotation import rotated
from agents.privacy.periods import read_period
from agents.privacy.results import Result, Table
from behaviours.errors import Refused
from behaviours.request import query
from ontology.personae import Describe, Description, Descriptor, Level, Trait
from ontology.roles import Role

_ENDS = {
    "price": ("leans to low prices", "minds the price less than most"),
    "shipping": ("avoids shipping costs", "minds shipping costs less than most"),
    "discount": ("passes over discounts", "leans to discounts"),
    "auction": ("leans to fixed prices", "leans to auctions"),
}
_HOW = (
    'Say "rotate carrying nothing", or name up to two, as in "rotate carrying {}". '
    "Each makes the two personae easier to link.\n"
    'Add "and watches" to move those too, which links them for certain.\n'
    'End with "every 30 days" for a schedule. Blocks and preferences are not carried.'
)


class RotateArguments(Arguments):
    descriptor: Descriptor = Field(description="Up to two traits with their levels; {} for none.")
    watches: bool = Field(False, description="Moves the watches too, which links the personae.")
    every_days: Days | None = Field(None, description="Rotates on this schedule, and not now.")


def _carrying(words: str) -> dict[str, Any]:
    what, every, period = words.lower().strip(". ").partition(" every ")
    given: dict[str, Any] = {"descriptor": {}}
    for part in re.split(r"\s*(?:,\s*and\b|,|\band\b)\s*", what):
        if trait := re.fullmatch(rf"(low|usual|high) ({'|'.join(_ENDS)})s?", part):
            given["descriptor"][trait[2]] = trait[1]
        elif part == "watches":
            given["watches"] = True
        elif part not in ("nothing", "none"):
            raise Refused(
                "invalid", f'I cannot carry "{part[:40]}"; say "rotate" to see what I can'
            )
    if every:
        if (length := read_period(period)) is None:
            raise Refused("invalid", "say how often, as in: every 30 days")
        given["every_days"] = length.days
    return given


def meaning(trait: Trait, level: Level) -> str:
    return "like most people" if level == "usual" else _ENDS[trait][level == "high"]


def carried(plan: Plan) -> str:
    parts = [f"{level} {trait}" for trait, level in plan.descriptor.items()]
    return " and ".join(parts + ["watches"] * plan.watches) or "nothing"


@action(
    "GET /api/personae/rotation",
    Command("rotate", "See what a new persona could carry over", aliases=("rotate persona",)),
)
async def show_rotation(caller: Caller, arguments: Arguments) -> Result:
    """The persona's level of each trait that a rotation can carry, and its schedule."""
    asked = Describe(persona=caller.persona)
    levels = (await query(caller.board, Role.LEARNING, asked, Description)).levels
    planned = await caller.agent.database.run(errands.schedule_of, caller.persona)
    rows = [[f"{level} {trait}", meaning(trait, level)] for trait, level in levels.items()]
    telling = [name for name, _ in rows if not name.startswith("usual")] or ["low price"]
    blocks: list[str | Table] = [
        "A rotation gives this persona's name to a new one. It could carry:",
        Table(("Trait", "Meaning"), rows),
        _HOW.format(" and ".join(telling[:2])),
    ]
    if planned:
        blocks.append(_scheduled(planned))
    schedule = planned and planned.plan.model_dump() | {"next": planned.due}
    return Result(blocks, {"levels": levels, "schedule": schedule})


@action(
    "POST /api/personae/rotation",
    Command(
        "rotate carrying WHAT",
        "Trade this persona for a new one, now or every so often",
        _carrying,
        ("rotate persona carrying",),
    ),
)
async def rotate_persona(caller: Caller, arguments: RotateArguments) -> Result:
    """Replaces the persona by a new one of the same name, now or on a schedule."""
    run, now = caller.agent.database.run, caller.agent.clock.now()
    plan = Plan(**arguments.model_dump(exclude={"persona"}))
    if plan.every_days:
        planned = await run(errands.schedule, caller.user.name, caller.persona, plan, now)
        return Result([_scheduled(planned)], {"next": planned.due})
    name, former = await run(errands.rotate, caller.user.name, caller.persona, plan, now)
    await caller.agent.reload_users()
    return Result([rotated(name, former, plan)], {"name": name, "former": former})


@action("DELETE /api/personae/rotation", Command("stop rotating", "End this persona's schedule"))
async def stop_rotating(caller: Caller, arguments: Arguments) -> Result:
    """Ends the persona's schedule of rotations."""
    if not await caller.agent.database.run(errands.drop, caller.persona, "rotate"):
        raise Refused("not-found", "this persona has no schedule of rotations")
    return Result(["This persona is no longer rotated."])


def _scheduled(planned: errands.Errand) -> str:
    plan = planned.plan
    return f"This persona rotates about every {plan.every_days} days, carrying {carried(plan)}."


ACTIONS = (show_rotation, rotate_persona, stop_rotating)
