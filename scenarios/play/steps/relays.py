"""A second society, on Prosody and in real time, with relays and own doors in processes apart."""

import asyncio
import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary
from xml.etree.ElementTree import fromstring

from agents.runtime.mix.transport import PACKET
from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.clock import Clock
from ontology.roles import Role, name_of
from scenarios.cascade import Layout
from scenarios.market.market import DemoSociety
from scenarios.person import PATIENCE_SECONDS, Person
from scenarios.play.script import BadScript, phrase
from scenarios.play.stage import Stage
from scenarios.play.steps.basic import narrate
from scenarios.process import access, started, write_settings
from scenarios.prosody import Prosody


@dataclass
class Cast:
    prosody: Prosody
    layout: Layout
    relays: dict[str, asyncio.subprocess.Process] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)


_casts: WeakKeyDictionary[Stage, Cast] = WeakKeyDictionary()


@phrase(r"relays? ([a-z0-9, ]+) starts? on Prosody", "relays a, b and c start on Prosody")
async def start_relays(stage: Stage, written: str) -> None:
    stack, root = stage.society._stack, stage.society.folder.path / "cascade"
    if stage in _casts:
        raise BadScript("the relays have started already")
    try:
        prosody = stack.enter_context(Prosody(root / "prosody", recording=True))
    except FileNotFoundError:
        raise BadScript("Prosody is not installed (on Debian: apt install prosody)") from None
    folder = DataFolder(root / "society")
    write_settings(folder.path, xmpp=prosody.settings)
    settings = load_settings(folder.settings)
    await stack.enter_async_context(DemoSociety(folder, settings, stage.society.market, Clock()))
    await stack.enter_async_context(Society(folder, settings, roles=[Role.GATEWAY]))
    cast = _casts[stage] = Cast(prosody, Layout(root, prosody.settings, folder))
    names = _names(written)
    processes = await _start(stack, Role.RELAY, map(cast.layout.relay, names))
    cast.relays = dict(zip(names, processes, strict=True))
    narrate(stage, f"a society and its gateway start on Prosody, and so do relays {written}")


@phrase(
    r"([a-z, ]+) opens? (?:a door|doors) through ([a-z0-9, ]+)",
    "ann and bob open doors through a, b and c",
)
async def open_doors(stage: Stage, who: str, through: str) -> None:
    cast, stack = _cast(stage, relays=_names(through)), stage.society._stack
    folders = {user: cast.layout.door(user, _names(through)) for user in _names(who)}
    await _start(stack, Role.PRIVACY, folders.values())
    for user, folder in folders.items():
        cast.people[user] = await stack.enter_async_context(Person(access(folder.path)["xmpp"]))
    narrate(stage, f"own doors for {who}, through {through}")


@phrase(r"([a-z]+) at home: (.+)", "ann at home: search coffee")
async def say_at_home(stage: Stage, user: str, line: str) -> None:
    person = _person(stage, user)
    stage.heard.clear()
    stage.show(f"\n{user}> {line}")
    stage.hear("privacy", await person.ask(stage.with_real_addresses(line)))


@phrase(r"([a-z]+) waits for an alert", "ann waits for an alert")
async def await_alert(stage: Stage, user: str) -> None:
    narrate(stage, f"{user} waits for an alert")
    heard = await asyncio.wait_for(_person(stage, user).news.get(), PATIENCE_SECONDS)
    stage.hear(heard.sender, heard.text)


@phrase(r"relay ([a-z0-9]+) stops", "relay b stops")
async def stop_relay(stage: Stage, name: str) -> None:
    process = _cast(stage, relays=[name.lower()]).relays.pop(name.lower())
    process.terminate()
    await process.wait()
    narrate(stage, f"relay {name} stops")


@phrase(r'who saw ["“](.+)["”]\??', 'who saw "coffee"?')
async def who_saw(stage: Stage, words: str) -> None:
    cast, received = _cast(stage), defaultdict(list)
    for party, stanza in cast.prosody.delivered():
        received[party].append(stanza)
    narrate(stage, "what each party saw, in all the stanzas that Prosody delivered to it")
    for party, stanzas in sorted(received.items()):
        users = [user for user in cast.people if any(f"'{user}@" in one for one in stanzas)]
        read = any(words.lower() in stanza.lower() for stanza in stanzas)
        who = " and ".join(user for user in users if user != party) or "nobody"
        speaker = "the hosted door" if party == Role.PRIVACY else party
        stage.hear(speaker, f"who: {who}; what: {words if read else 'nothing'}{_packets(stanzas)}")


def _packets(stanzas: Iterable[str]) -> str:
    sizes, senders = set(), set()
    for stanza in (fromstring(one) for one in stanzas if one.startswith("<message")):
        if stanza.get("type") != "error" and (packet := stanza.findtext(PACKET)):
            sizes.add(len(b64decode(packet)))
            senders.add(name_of(stanza.get("from", "")))
    lengths = " or ".join(f"{size:,}" for size in sorted(sizes))
    return f"; packets of {lengths} bytes from {', '.join(sorted(senders))}" if sizes else ""


async def _start(
    stack: AsyncExitStack, role: Role, folders: Iterable[DataFolder]
) -> list[asyncio.subprocess.Process]:
    starts = [started(folder.path, "start", "--only", role) for folder in folders]
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(stack.enter_async_context(start)) for start in starts]
    return [task.result() for task in tasks]


def _names(written: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\b(?!and\b)\w+", written.lower())))


def _cast(stage: Stage, relays: Iterable[str] = ()) -> Cast:
    if stage not in _casts:
        raise BadScript("start the relays first")
    if unknown := set(relays) - _casts[stage].relays.keys():
        raise BadScript(f"relay {unknown.pop()} is not running")
    return _casts[stage]


def _person(stage: Stage, user: str) -> Person:
    if person := _cast(stage).people.get(user.lower()):
        return person
    raise BadScript(f"{user} has no door")
