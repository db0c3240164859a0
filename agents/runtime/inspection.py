"""What every agent tells the owner about itself, in chat and as ad-hoc commands (XEP-0050)."""

from collections.abc import Callable
from datetime import timedelta
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from agents.runtime.link import Link
from behaviours.conversation import Transcript
from ontology.roles import name_of

if TYPE_CHECKING:
    from agents.runtime.agent import SocietyAgent

MAX_LISTED = 20


def span(duration: timedelta) -> str:
    """The two largest units, as in `2d 4h`."""
    seconds = max(0, round(duration.total_seconds()))
    if seconds < 60:
        return f"{seconds}s"
    hours, minutes = divmod(round(seconds / 60), 60)
    days, hours = divmod(hours, 24)
    parts = ((days, "d"), (hours, "h")) if days else ((hours, "h"), (minutes, "m"))
    return " ".join(f"{count}{unit}" for count, unit in parts if count)


def status(agent: "SocietyAgent") -> str:
    """How this agent is doing."""
    facts = {
        "up for": span(agent.clock.now() - agent.started),
        "messages": f"{agent.received} in, {agent.sent.total()} out",
        **agent.facts(),
        "crashes": str(sum(behaviour.crashes for behaviour in agent.behaviours)),
    }
    if agent.last_crash:
        facts["last crash"] = agent.last_crash
    lines = [f"  {name}: {value}" for name, value in facts.items()]
    return "\n".join([f"{agent.name}: {agent.mood().text}", *lines])


def behaviours(agent: "SocietyAgent") -> str:
    """What it runs."""
    return "\n".join(
        f"{behaviour.name}: {behaviour.describe()}, {behaviour.runs} done"
        + (f", {behaviour.crashes} crashed and restarted" if behaviour.crashes else "")
        for behaviour in agent.behaviours
    )


def conversations(agent: "SocietyAgent") -> str:
    """Whom it is talking to, and its latest conversations. Contents are never shown."""

    def line(transcript: Transcript) -> str:
        age = span(agent.clock.now() - transcript.started)
        acts = " > ".join(transcript.acts)
        return f"  {transcript.id[:6]} with {name_of(transcript.peer)}, {age} ago: {acts}"

    current = [one.transcript for one in agent.board.conversations.values() if one.on_record]
    lines = [f"{len(current)} open", *map(line, current[:MAX_LISTED])]
    if agent.board.finished:
        lines += ["Latest finished:", *map(line, reversed(agent.board.finished))]
    return "\n".join(lines)


def help_(agent: "SocietyAgent") -> str:
    """This list."""
    lines = [f"  {name}: {command.__doc__}" for name, command in COMMANDS.items()]
    return "\n".join([f"{agent.name}: {agent.job}", *lines])


COMMANDS: dict[str, Callable[["SocietyAgent"], str]] = {
    "status": status,
    "behaviours": behaviours,
    "conversations": conversations,
    "help": help_,
}


def command_in(line: str) -> str | None:
    word = line.strip(" \n/!?.").lower().replace("behaviors", "behaviours")
    return word if word in COMMANDS else None


def answer(agent: "SocietyAgent", line: str) -> str:
    if command := command_in(line):
        return COMMANDS[command](agent)
    if close := get_close_matches(line.strip().lower()[:40], COMMANDS, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"I answer {', '.join(COMMANDS)}. To shop, write to {agent.board.address_of('privacy')}."


def offer_commands(agent: "SocietyAgent", link: Link) -> None:
    def execute(name: str, _: object, session: dict[str, Any]) -> dict[str, Any]:
        return session | {"notes": [("info", COMMANDS[name](agent))], "next": None}

    def declare(_: object) -> None:
        for name in COMMANDS:
            plugin.add_command(node=name, name=name.capitalize(), handler=partial(execute, name))

    link.register_plugin("xep_0050")
    plugin = cast(Any, link.plugin["xep_0050"])
    link.add_event_handler("session_start", declare)
