"""Habits, which take many visits to form."""

import re

from scenarios.play.script import phrase
from scenarios.play.stage import Stage, Unmet


@phrase(
    r"(\d{1,3}) times, owner says (.+) and picks (.+)",
    "10 times, owner says search coffee and picks Nightjar (wherever it stands in the list)",
)
async def repeat(stage: Stage, times: str, line: str, title: str) -> None:
    stage.heard.clear()
    stage.show(f"\n[{times} times, the owner says {line} and picks {title}]")
    for _ in range(int(times)):
        listed = await stage.owner.ask(line)
        if not (found := re.search(rf"^(\d+)\. .*{re.escape(title)}", listed, re.M | re.I)):
            raise Unmet(f"{title} was not on the list")
        await stage.owner.ask(("open " if "open N" in listed else "") + found[1])
    await stage.settle()
