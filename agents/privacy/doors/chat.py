"""The chat door: a typed line in, plain text out."""

import re
from difflib import get_close_matches

from agents.privacy.actions import ACTIONS, TOPICS
from agents.privacy.actions.declaration import Caller, Command
from agents.privacy.results import Block, NumberedList, Result, Table
from behaviours.errors import Refused

_GREETINGS = ("help", "hi", "hello", "hey", "start", "")
_FIRST_STEPS = ("search", "open", "buy", "remove", "why", "watch", "alerts", "add shop", "browse")
_COMMANDS = {
    verb: (action, command)
    for action in ACTIONS
    for command in action.commands
    for verb in (command.verb, *command.aliases)
}
# Longest first, so that "add shop" is not taken for "add".
_VERB = re.compile(
    "(" + "|".join(sorted(_COMMANDS, key=len, reverse=True)) + r")\b[:!?]?\s*(.*)",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)


async def obey(caller: Caller, line: str) -> Result:
    line = re.sub(r"[^\S\n]+", " ", line).strip().removeprefix("/")
    first, _, topic = line.lower().partition(" ")
    if first.strip("!?.,") in _GREETINGS:
        return _help(topic)
    match = _VERB.match(line)
    if match is None:
        raise Refused("invalid", _suggestion(line))
    action, command = _COMMANDS[match[1].lower()]
    if command.read is None and match[2].strip("."):
        raise Refused("invalid", f'"{command.verb}" takes nothing after it')
    return await action.run(caller, command.read(match[2]) if command.read else {})


def as_text(result: Result) -> str:
    return "\n".join(map(_block, result.blocks))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")


def _block(block: Block) -> str:
    match block:
        case NumberedList(items):
            return "\n".join(
                f"{item.number}. " + " · ".join([item.title, *item.details]) for item in items
            )
        case Table(_, rows):  # chat fonts are proportional, so columns would not line up
            return "\n".join(" · ".join(filter(None, row)) for row in rows)
    return block


def _help(asked: str) -> Result:
    topics = {
        topic: [_usage(c) for action in actions for c in action.commands]
        for topic, actions in TOPICS.items()
    }
    if asked in topics:
        return Result(topics[asked])
    if asked in _COMMANDS:
        return Result([_usage(_COMMANDS[asked][1]).strip()])
    if asked == "all":
        return Result([line for name in topics for line in (name.capitalize(), *topics[name])])
    return Result(
        [
            "I am Shopfolk, your shopping assistant.",
            *(_usage(_COMMANDS[verb][1]) for verb in _FIRST_STEPS),
            f'For more, say "help all", or "help" and a topic: {", ".join(topics)}.',
            "Every agent also answers the owner's status, behaviours and conversations.",
        ]
    )


def _usage(command: Command) -> str:
    return f"  {command.usage}: {command.help}"


def _suggestion(line: str) -> str:
    first, _, rest = line.partition(" ")
    if first.strip("#.").isdigit():
        return f'did you mean "open {line[:20]}"?'
    verbs = [*_COMMANDS, "help", "status", "behaviours", "conversations"]
    if close := get_close_matches(first.lower()[:40], verbs, n=1, cutoff=0.7):
        meant = f"{close[0]} {rest}".strip()
        return f'I do not know "{first[:40]}". Did you mean "{meant[:80]}"?'
    return f'I do not know "{first[:40]}". Say "search {line[:80]}" to look for it, or "help"'
