"""The owner's view of the agents and their conversations."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Annotated, Any

from pydantic import Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, ListArguments, action
from agents.privacy.observatory import store, traces
from agents.privacy.observatory.contents import LINGER
from agents.privacy.observatory.lookout import CORE, QUIET_SHOP, Lookout, Member
from agents.privacy.results import Block, Result, Table
from agents.privacy.wording import counted
from agents.runtime.context import OWNER
from agents.runtime.inspection import span
from behaviours.errors import Refused
from ontology.content import Text

MAX_SHOPS_IN_CHAT = 12
MAX_CONTENT_IN_CHAT = 600
REDACTED = (
    "Contents are redacted. Only those of your own requests can be revealed, "
    f"if you looked at the society in the {LINGER.seconds // 60} minutes before."
)


class Overview(Arguments):
    after: Annotated[int, Field(ge=0)] | None = Field(
        None, description="The `next` of an earlier answer, to get the messages since."
    )


class OneAgent(Arguments):
    name: Text = Field(description="The agent's name, or its shop's.")


class Conversations(ListArguments):
    agent: Text | None = Field(None, description="Only those in which this agent has a part.")
    routine: bool = Field(False, description="Include plain queries, presses and leases.")


class OneConversation(Arguments):
    id: Text = Field(description="The start of its id, or `latest`.")
    reveal: bool = Field(False, description="Include the contents of your own requests.")
    shops: Annotated[int, Field(ge=1)] = Field(6, description="More bidders share one lifeline.")


@action("GET /api/society", Command("society", "Show every agent, and how it is doing"))
async def society(caller: Caller, arguments: Overview) -> Result:
    """Every agent, who has been talking to whom, and the newest messages. For the owner."""
    lookout = await _look(caller, timedelta(0) if arguments.after is None else QUIET_SHOP)
    members, traffic = list(lookout.members.values()), lookout.traffic
    messages = [] if arguments.after is None else traffic.after(arguments.after)
    data = {
        "agents": list(map(_outline, members)),
        "links": [
            {"sender": sender, "receiver": receiver, "messages": count}
            for (sender, receiver), count in traffic.links(caller.agent.clock.now()).items()
        ],
        "messages": [
            one.model_dump(include={"at", "sender", "receiver", "act"}) for one in messages
        ],
        "next": traffic.count,
    }
    shown = members
    if len(members) > len(CORE) + MAX_SHOPS_IN_CHAT:
        shown = [one for one in members if one.name in CORE or one.state in ("down", "troubled")]
    rows = [[one.title, one.state, one.presence] for one in shown]
    blocks: list[Block] = [Table(("Agent", "State", "Presence"), rows)]
    if spared := len(members) - len(shown):
        blocks.append(f"{counted(spared, 'shop')} in good health.")
    return Result([*blocks, 'Say "agent NAME" for one of them, or "traffic".'], data)


@action(
    "GET /api/society/agents/{name}",
    Command("agent NAME", "Show its behaviours, queue and errors", lambda name: {"name": name}),
)
async def society_agent(caller: Caller, arguments: OneAgent) -> Result:
    """One agent's presence, behaviours, queue and errors. For the owner."""
    member = _named(await _look(caller, QUIET_SHOP), arguments.name)
    heading, vitals = f"{member.title}: {member.presence}", member.vitals
    if vitals is None:
        return Result([heading], _outline(member))
    facts = {
        "started": f"{span(caller.agent.clock.now() - vitals.started)} ago",
        "queue": f"{vitals.queue} to answer, {vitals.awaiting} awaited",
        "messages": f"{vitals.received:,} in, {sum(vitals.sent.values()):,} out",
        "errors": f"{vitals.failures} failed, {vitals.crashes} crashed",
        **({"last crash": vitals.last_crash} if vitals.last_crash else {}),
        **vitals.facts,
    }
    rows = [[one.name, one.state, f"{one.runs:,} done"] for one in vitals.behaviours]
    lines = [f"  {name}: {value}" for name, value in facts.items()]
    data = vitals.model_dump(mode="json") | _outline(member) | {"facts": facts}
    return Result([heading, *lines, Table(("Behaviour", "State", "Runs"), rows)], data)


@action(
    "GET /api/society/conversations",
    Command(
        "traffic [AGENT]",
        "List the agents' latest conversations",
        lambda name: {
            "agent": name or None,
            "routine": name.lower() in ("directory", "navigation"),
            "limit": 10,
        },
    ),
)
async def society_conversations(caller: Caller, arguments: Conversations) -> Result:
    """The conversations of the past hour, newest first, without contents. For the owner."""
    lookout, now = await _look(caller, QUIET_SHOP), caller.agent.clock.now()
    agent = arguments.agent and _named(lookout, arguments.agent).name
    families, cursor = arguments.page(
        [
            family
            for family in lookout.traffic.families(now)
            if (arguments.routine or not family[0].is_routine)
            and (not agent or traces.involves(family, agent))
        ]
    )
    found = list(map(traces.summary, families))
    data = {"items": found, "next": cursor, "now": now}
    if not found:
        return Result(["No conversations in the past hour."], data)
    rows = [[one.id, f"{span(now - one.started)} ago", _headline(one)] for one in found]
    return Result([Table(("Id", "When", "What"), rows), 'Say "trace ID" to follow one.'], data)


def _read_trace(words: str) -> dict[str, Any]:
    given = words.lower().split()
    id_ = " ".join(word for word in given if word != "reveal")
    return {"id": id_ or "latest", "reveal": "reveal" in given, "shops": 1}


@action(
    "GET /api/society/conversations/{id}",
    Command("trace [ID] [reveal]", "Follow a conversation: bids, awards and timings", _read_trace),
)
async def society_trace(caller: Caller, arguments: OneConversation) -> Result:
    """A conversation and those that it led to, with bids, awards and timings. For the owner."""
    lookout = await _look(caller, QUIET_SHOP)
    family = _family(lookout.traffic.families(caller.agent.clock.now()), arguments.id)
    summary, tenders = traces.summary(family), traces.tenders(family)
    steps = [
        _step(family, step)
        | {"content": lookout.contents.of(step.passages[0]) if arguments.reveal else None}
        for step in traces.steps(family, arguments.shops)
    ]
    blocks: list[Block] = [f"{summary.id}: {_headline(summary)}", *map(_step_text, steps)]
    if tenders:
        rows = [_tender_row(lookout, tender) for tender in tenders]
        blocks += ["Bids:", Table(("Shop", "Bid", "Outcome", "Took"), rows)]
    note = None if any(step["content"] is not None for step in steps) else REDACTED
    lifelines = list(dict.fromkeys(step[end] for step in steps for end in ("sender", "receiver")))
    data = asdict(summary) | {"lifelines": lifelines, "steps": steps, "tenders": tenders}
    return Result([*blocks, *filter(None, [note])], data | {"note": note})


async def _look(caller: Caller, trusting: timedelta) -> Lookout:
    caller.require_owner("look at the society")
    lookout = caller.agent.lookout
    await lookout.look(trusting)
    lookout.contents.keep_for(await caller.agent.database.run(store.personae_of, OWNER))
    return lookout


def _named(lookout: Lookout, name: str) -> Member:
    for member in lookout.members.values():
        if name.casefold() in (member.name, member.title.casefold()):
            return member
    raise Refused("not-found", f'there is no agent named "{name}". Say "society" for a list')


def _family(families: Sequence[traces.Family], id_: str) -> traces.Family:
    for family in families:
        if id_ == "latest" and not family[0].is_routine:
            return family
        if id_ and any(one.opening.conversation.startswith(id_) for one in family):
            return family
    raise Refused("not-found", 'there is no such conversation in the past hour. Say "traffic"')


def _outline(member: Member) -> dict[str, Any]:
    vitals = member.vitals
    return {
        "name": member.name,
        "title": member.title,
        "core": member.name in CORE,
        "state": member.state,
        "presence": member.presence,
        "queue": vitals.queue if vitals and not member.absence else 0,
        "errors": vitals.failures + vitals.crashes if vitals else 0,
    }


def _headline(one: traces.Summary) -> str:
    peers = one.participants
    to = peers[0] if len(peers) == 1 else counted(len(peers), "agent")
    bidding = f", {counted(one.bids, 'bid')}, {one.awards} awarded" if one.bids else ""
    return f"{one.kind}, {one.initiator} to {to}{bidding}, {one.outcome} at {one.ms:,.0f} ms"


def _step(family: traces.Family, step: traces.Step) -> dict[str, Any]:
    first = step.passages[0]
    return {
        "ms": traces.elapsed_ms(family, first),
        "last_ms": traces.elapsed_ms(family, step.passages[-1]),
        "sender": step.sender,
        "receiver": step.receiver,
        "act": first.act or "silence",
        "kind": "" if first.kind in ("Done", "Reason") else first.kind,
        "gist": first.gist if all(one.gist == first.gist for one in step.passages) else "",
        "count": len(step.passages),
    }


def _step_text(step: dict[str, Any]) -> str:
    times = f"×{step['count']}" if step["count"] > 1 else ""
    said = " ".join(filter(None, [step["act"], step["kind"], times]))
    line = f"{step['ms']:,.0f} ms · {step['sender']} → {step['receiver']} · {said}"
    line += f" · {step['gist']}" if step["gist"] else ""
    if step["content"] is None:
        return line
    content = json.dumps(step["content"], ensure_ascii=False)
    return f"{line}\n  {content[:MAX_CONTENT_IN_CHAT]}{'…' * (len(content) > MAX_CONTENT_IN_CHAT)}"


def _tender_row(lookout: Lookout, tender: traces.Tender) -> list[str]:
    member = lookout.members.get(tender.bidder)
    return [
        member.title if member else tender.bidder,
        tender.bid or "no bid",
        ": ".join(filter(None, [tender.outcome, tender.detail])),
        f"{tender.ended_ms - tender.called_ms:,.0f} ms",
    ]


ACTIONS = (society, society_agent, society_conversations, society_trace)
