"""What the owner says, what shops do, how time passes and what is expected."""

import re
from datetime import timedelta
from decimal import Decimal

from agents.society.folder import write_atomically
from scenarios.market.server import TROUBLES
from scenarios.play.script import BadScript, phrase
from scenarios.play.stage import Stage, Unmet

_QUOTED = r'["“](.+)["”]'


@phrase(
    r"owner(?: to ([\w-]+))?\s*:\s*(.+)", "owner: search coffee (or: owner to learning: status)"
)
async def say(stage: Stage, agent: str, line: str) -> None:
    stage.heard.clear()
    stage.show(f"\nowner{agent and f' to {agent}'}> {line}")
    agent = agent.lower() or "privacy"
    stage.hear(agent, await stage.owner.ask(stage.with_real_addresses(line), agent))
    if len(titles := re.findall(r"^\d+\. ([^·]+)", stage.heard[0], re.MULTILINE)) > 1:
        stage.lists.append(titles)
    await stage.settle()


@phrase(r"(\d{1,4}) ?(second|minute|hour|day|week)s? pass(?:es)?", "2 hours pass")
async def let_pass(stage: Stage, count: str, unit: str) -> None:
    narrate(stage, f"time passes: {count} {unit.lower()}{'' if count == '1' else 's'}")
    await stage.let_pass(timedelta(**{f"{unit.lower()}s": int(count)}))


@phrase(rf"(\w+) ({'|'.join(TROUBLES)}|recovers)", f"larder {' | '.join(TROUBLES)} | recovers")
async def behave(stage: Stage, shop: str, trouble: str) -> None:
    stall = stage.shop(shop).stall
    stall.trouble = None if trouble.lower() == "recovers" else trouble.lower()
    narrate(stage, f"{stall.name} {trouble}")


@phrase(rf"(\w+) sells {_QUOTED} at (\d+(?:\.\d+)?)", 'larder sells "nightjar kenya" at 4.99')
async def reprice(stage: Stage, shop: str, words: str, price: str) -> None:
    _change(stage, shop, words, {"price": Decimal(price), "was_price": None, "in_stock": True})
    narrate(stage, f"{stage.shop(shop).stall.name} sells {words} at {price}")


@phrase(rf"(\w+) sells out of {_QUOTED}", 'larder sells out of "nightjar kenya"')
async def sell_out(stage: Stage, shop: str, words: str) -> None:
    _change(stage, shop, words, {"in_stock": False})
    narrate(stage, f"{stage.shop(shop).stall.name} sells out of {words}")


@phrase(
    r"module ([\w-]+\.xml) is saved:\n(.+)", "module mine.xml is saved: (then its text, indented)"
)
async def save_module(stage: Stage, name: str, source: str) -> None:
    narrate(stage, f"{name} is saved in the shops folder")
    write_atomically(stage.society.folder.shops / name, stage.with_real_addresses(source))
    assert stage.society.vendors
    await stage.society.vendors.reconcile()
    await stage.settle()


@phrase(rf"expect (no )?{_QUOTED}", 'expect "some text" (or: expect no "some text")')
async def expect_text(stage: Stage, no: str, text: str) -> None:
    await expect_pattern(stage, no, re.escape(text))


@phrase(r"expect (no )?/(.+)/", "expect /a regular expression/")
async def expect_pattern(stage: Stage, no: str, pattern: str) -> None:
    try:
        found = re.search(pattern, "\n".join(stage.heard), re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise BadScript(f"that is not a regular expression: {error}") from None
    if bool(found) == bool(no):
        raise Unmet(f"the owner heard {found[0]!r}" if found else "the owner did not hear that")


@phrase(r"expect (a different|the same) list", "expect a different list (or: the same list)")
async def expect_list(stage: Stage, which: str) -> None:
    if len(stage.lists) < 2:
        raise Unmet("there have not been two lists to compare")
    same = stage.lists[-1] == stage.lists[-2]
    if same != (which.lower() == "the same"):
        raise Unmet(f"the list is {'the same' if same else 'different'}")


def narrate(stage: Stage, event: str) -> None:
    stage.heard.clear()
    stage.show(f"\n[{event}]")


def _change(stage: Stage, shop: str, words: str, change: dict[str, object]) -> None:
    stall = stage.shop(shop).stall
    if not (goods := stall.find(words)):
        raise BadScript(f"{shop} carries nothing that matches {words!r}")
    for good in goods:
        stall.changes.setdefault(good.id, {}).update(change)
