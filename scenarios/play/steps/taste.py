"""A shopper with a taste, given as a pattern, and how well a list suits it."""

import re

from scenarios.play.script import BadScript, phrase
from scenarios.play.stage import Stage, Unmet
from scenarios.play.steps.basic import say


@phrase(
    r"owner (open|buy|remove)s (the first hit|all hits) like /(.+)/",
    "owner opens | buys | removes the first hit like /ground/ (or: all hits)",
)
async def react(stage: Stage, verb: str, which: str, pattern: str) -> None:
    if not (numbers := _hits_like(stage, pattern)):
        raise Unmet("the owner heard of no such hit")
    meant = numbers if which.lower() == "all hits" else numbers[:1]
    await say(stage, "", f"{verb.lower()} {' '.join(meant)}")


@phrase(
    r"expect at (least|most) (\d{1,4}) hits? like /(.+)/",
    "expect at least 8 hits like /ground/ (or: at most)",
)
async def expect_hits(stage: Stage, bound: str, count: str, pattern: str) -> None:
    found = len(_hits_like(stage, pattern))
    if found < int(count) if bound.lower() == "least" else found > int(count):
        raise Unmet(f"the list has {found}")


def _hits_like(stage: Stage, pattern: str) -> list[str]:
    try:
        wanted = re.compile(pattern, re.IGNORECASE)
    except re.error as error:
        raise BadScript(f"that is not a regular expression: {error}") from None
    hits = re.findall(r"^(\d+)\. (.+)", "\n".join(stage.heard), re.MULTILINE)
    return [number for number, line in hits if wanted.search(line)]
