"""Seeing why a hit is where it is and what was learned, and putting that right."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.actions.feedback import read_numbers
from agents.privacy.actions.searching import hit_data, hit_item, latest
from agents.privacy.results import NumberedList, Result
from behaviours.errors import Refused
from behaviours.request import query, request
from ontology.content import Text
from ontology.roles import Role
from ontology.taste import (
    Change,
    Correct,
    Explain,
    Explanation,
    Ground,
    Name,
    Profile,
    ResetProfile,
    SetRule,
    ShowProfile,
    Stance,
    Subject,
)

GROUNDS_SHOWN = 3
_NEGLIGIBLE = 0.05
# Not being these is no news.
_EXPECTED = ("accessory", "sold out", "no price")
_GRADED = re.compile(r"(?:^|(?<=^a ))(low|high|few|dear|loos|clos)e?(?= )")
_CORRECTED = {
    "more": "Hits with {} will rank higher.",
    "less": "Hits with {} will rank lower.",
    "forget": "Forgot what was learned about {}.",
}
_RULED = {
    "prefer": "Hits of {0} will rank higher.",
    "block": 'Blocked {0}. "unblock {1}" takes it back.',
    "neutral": "Now {0} is treated like any other.",
}


class WhyArguments(Arguments):
    search: Text | None = Field(None, description="The search's id; by default, the latest.")
    hit: int


class CorrectArguments(Arguments):
    change: Change
    about: Name | None = Field(None, description='In words, as in "low price" or "brand acme".')
    feature: Name | None = Field(None, description="Or a leaning's feature, with its value.")
    value: Name | None = None


class RuleArguments(Arguments):
    stance: Stance
    name: Name
    subject: Subject | None = Field(None, description="By default, a shop if one has the name.")


def _one_hit(words: str) -> dict[str, Any]:
    numbers = read_numbers(words)
    if len(numbers) != 1:
        raise Refused("invalid", "give one number, as in: why 3")
    return {"hit": numbers[0]}


def _changing(change: Change) -> Callable[[str], dict[str, Any]]:
    return lambda words: {"change": change, "about": words.strip(". ") or None}


def _ruling(stance: Stance) -> Callable[[str], dict[str, Any]]:
    def read(words: str) -> dict[str, Any]:
        first, _, rest = words.partition(" ")
        subject = first.lower() if first.lower() in ("shop", "brand") else None
        if not (name := (rest if subject else words).strip('" ')):
            raise Refused("invalid", "name a shop or a brand, as in: brand Acme")
        return {"stance": stance, "subject": subject, "name": name}

    return read


@action("GET /api/why", Command("why N", "Explain a hit's place", _one_hit, aliases=("explain",)))
async def why(caller: Caller, arguments: WhyArguments) -> Result:
    """What lifted a hit above the average of its list, and what sank it."""
    search = arguments.search or (await latest(caller)).search
    asked = Explain(persona=caller.persona, search=search, hit=arguments.hit)
    answer = await query(caller.board, Role.LEARNING, asked, Explanation)
    if answer.hit.separate:
        lines = ["Its shop's terms keep it in the shop's own order."]
    else:
        lines = _in_words(answer)
    item = NumberedList([hit_item(answer.hit, caller.agent.clock.now())])
    data = answer.model_dump(exclude={"hit"}) | {"hit": hit_data(answer.hit), "text": lines}
    return Result([item, *lines], data)


@action("GET /api/profile", Command("profile", "Show what was learned about your taste"))
async def profile(caller: Caller, arguments: Arguments) -> Result:
    """The persona's strongest leanings, and the shops and brands that it prefers or blocks."""
    shown = await query(caller.board, Role.LEARNING, ShowProfile(persona=caller.persona), Profile)
    lines = [f"- {leaning.text}" for leaning in shown.leanings]
    if lines:
        lines.insert(0, "This persona, strongest first:")
    else:
        lines = ["Nothing is learned yet. Opening, buying and removing hits teaches me."]
    for stance, heading in (("prefer", "Preferred"), ("block", "Blocked")):
        if names := [
            f"{rule.subject} {rule.name}" for rule in shown.rules if rule.stance == stance
        ]:
            lines.append(f"{heading}: {', '.join(names)}")
    if shown.sharing:
        lines.append(
            'It learns together with others, and starts from their taste. "share off" ends that.'
        )
    if shown.leanings and shown.learner == "taste":
        lines.append("To correct it, say: like THING, dislike THING, forget THING, reset profile.")
    return Result(lines, shown.model_dump())


@action(
    "POST /api/profile/corrections",
    Command("like THING", "See more of it: like low price, like organic", _changing("more")),
    Command("dislike THING", "See less of it: dislike auctions", _changing("less")),
    Command("forget THING", "Erase what was learned about it", _changing("forget")),
)
async def correct(caller: Caller, arguments: CorrectArguments) -> Result:
    """Moves or erases one leaning. Later feedback does not wear a correction away."""
    if (arguments.about is None) == (arguments.feature is None):
        raise Refused("invalid", "say what about, as in: low price, auctions, brand acme")
    asked = Correct(persona=caller.persona, **arguments.model_dump(exclude={"persona"}))
    changed = await request(caller.board, Role.LEARNING, asked, Profile)
    return Result([_CORRECTED[arguments.change].format(changed.understood)], changed.model_dump())


@action(
    "POST /api/profile/rules",
    Command("prefer NAME", "Rank a shop or brand higher: prefer brand Acme", _ruling("prefer")),
    Command("block NAME", "Never see a shop or brand in a list", _ruling("block")),
    Command("unblock NAME", "End a block or a preference", _ruling("neutral"), ("unprefer",)),
)
async def set_rule(caller: Caller, arguments: RuleArguments) -> Result:
    """Prefers or blocks a shop or brand. A search does not ask a blocked shop."""
    asked = SetRule(persona=caller.persona, **arguments.model_dump(exclude={"persona"}))
    changed = await request(caller.board, Role.LEARNING, asked, Profile)
    said = " ".join(filter(None, [arguments.subject, arguments.name]))
    return Result([_RULED[arguments.stance].format(changed.understood, said)], changed.model_dump())


@action("DELETE /api/profile", Command("reset profile", "Erase all that was learned"))
async def reset_profile(caller: Caller, arguments: Arguments) -> Result:
    """Erases what was learned and corrected. Preferences and blocks stay."""
    asked = ResetProfile(persona=caller.persona)
    left = await request(caller.board, Role.LEARNING, asked, Profile)
    kept = bool(left.rules) * " What you prefer or block stays."
    return Result([f"All that was learned is erased.{kept}"], left.model_dump())


def worth_telling(grounds: Sequence[Ground]) -> list[Ground]:
    felt = [ground for ground in grounds if abs(ground.effect) > _NEGLIGIBLE]
    news = [ground for ground in felt if ground.effect < 0 or ground.feature not in _EXPECTED]
    return news if any(ground.effect > 0 for ground in news) else felt


def _in_words(answer: Explanation) -> list[str]:
    telling = worth_telling(answer.grounds)
    lifting = [ground for ground in telling if ground.effect > 0]
    sinking = [ground for ground in telling if ground.effect < 0]
    said = {ground.text for ground in sinking[:GROUNDS_SHOWN]}
    # Near the top, small differences decide.
    deciding = [g for g in answer.behind if g.effect < answer.behind[0].effect / 4]
    parts = {
        "For it": [ground.text for ground in lifting],
        "Against it": [ground.text for ground in sinking],
        "Beside the hits above, it has": [
            _GRADED.sub(r"\1er", ground.text) for ground in deciding if ground.text not in said
        ],
    }
    lines = [f"{h}: {'; '.join(texts[:GROUNDS_SHOWN])}." for h, texts in parts.items() if texts]
    if answer.hit.offer.shipping is None and any("price" in line for line in lines[1:]):
        lines.append("Where a shop states no shipping, I count what is usual in this list.")
    return lines or ["Nothing sets it apart from the other hits, so the shops take turns."]


ACTIONS = (why, profile, correct, set_rule, reset_profile)
