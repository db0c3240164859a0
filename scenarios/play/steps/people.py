"""Other users than the owner."""

import re

import aiohttp

from agents.privacy.agent import PrivacyAgent
from scenarios.person import Person
from scenarios.play.script import BadScript, phrase
from scenarios.play.stage import Stage, Unmet


@phrase(r"([\w-]+) accepts the invitation", "ann accepts the invitation")
async def accept(stage: Stage, name: str) -> None:
    link = re.search(r"\S+/join/\S+", "\n".join(stage.heard))
    if link is None:
        raise BadScript(f'first say: "owner: invite {name}"')
    async with aiohttp.request("POST", link[0], headers={"Accept": "application/json"}) as response:
        if not response.ok:
            raise Unmet("the invitation did not work")
    stage.heard.clear()
    stage.show(f"\n[{name} accepts the invitation]")


@phrase(r"user ([\w-]+)\s*:\s*(.+)", "user ann: search coffee")
async def say(stage: Stage, name: str, line: str) -> None:
    door = stage.society.agents["privacy"]
    assert isinstance(door, PrivacyAgent)
    user = door.roll.by_name.get(name.lower())
    if user is None or user.jid is None:
        raise BadScript(f"{name} is not a user")
    stage.heard.clear()
    stage.show(f"\n{name}> {line}")
    async with Person(door.household.accounts.details(user.jid)) as person:
        stage.hear("privacy", await person.ask(stage.with_real_addresses(line)))
        await stage.settle()
        await person.link.round_trip()
        while not person.news.empty():
            stage.hear("privacy", person.news.get_nowait().text)


@phrase(
    r"owner (suspend|reinstate|unmask)s the busiest persona(?:: (.+))?",
    "owner suspends | reinstates | unmasks the busiest persona: a reason",
)
async def oversee(stage: Stage, verb: str, reason: str) -> None:
    busiest = re.match(r"[0-9a-f]{8,}", await stage.owner.ask("activity"))
    if busiest is None:
        raise Unmet("no other user's persona has searched")
    stage.heard.clear()
    stage.show(f"\n[the owner {verb}s the busiest persona]")
    stage.hear("privacy", await stage.owner.ask(f"{verb} {busiest[0]} {reason}"))
