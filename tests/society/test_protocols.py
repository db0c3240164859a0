"""The FIPA roles, between bare agents, over a real server."""

import asyncio
from dataclasses import dataclass, field, replace

import pytest

from agents.runtime import stanzas
from behaviours.contract_net import BID_VALIDITY, BIDDING_TIME, Bidder, Tendering
from behaviours.errors import Failed, NoAnswer, NotUnderstood, Refused
from behaviours.request import PATIENCE, query, request
from behaviours.subscribe import Publisher, Subscription
from ontology.acl import Act
from ontology.content import Content, Done
from ontology.protocols import CONTRACT_NET, QUERY, REQUEST
from ontology.roles import Role
from tests.society.support import until

CALLERS = {Role.LEARNING}


class Note(Content):
    text: str


async def echo(note, sender):
    return note


async def for_ever(note, sender):
    await asyncio.Event().wait()


@pytest.fixture
async def client(stage):
    return await stage.agent("learning")


@pytest.fixture
async def server(stage):
    return await stage.agent("vendor-a")


def ask(client, text="hello", to="vendor-a"):
    return request(client.board, to, Note(text=text), Note)


def acts(messages):
    return [message.performative for message in messages]


async def test_request_and_query(client, server, messages):
    server.serve(Note, echo, CALLERS)
    server.serve(Note, echo, CALLERS, QUERY)
    assert (await ask(client)).text == "hello"
    assert (await query(client.board, "vendor-a", Note(text="?"), Note)).text == "?"
    assert acts(messages) == ["request", "inform", "query-ref", "inform"]
    assert messages[1].in_reply_to == messages[0].reply_with
    assert messages[1].conversation_id == messages[0].conversation_id != messages[2].conversation_id


@pytest.mark.parametrize(
    "text", ["\x00\x1b</acl>&]]>\uffff\r\n", "é☃𝄞<" * 60_000], ids=["odd", "long"]
)
async def test_any_text_crosses_the_wire(client, server, text):
    server.serve(Note, echo, CALLERS)
    assert (await ask(client, text)).text == text


@pytest.mark.parametrize("kind", [Refused, Failed])
async def test_a_setback_reaches_the_initiator_as_itself(client, server, kind):
    async def decline(note, sender):
        raise kind("why", "because")

    server.serve(Note, decline, CALLERS)
    with pytest.raises(kind, match="because"):
        await ask(client)


async def test_only_the_allowed_roles_are_served(client, server):
    server.serve(Note, echo, {Role.PRIVACY})
    with pytest.raises(Refused) as refusal:
        await ask(client)
    assert refusal.value.reason.code == "unauthorised"


async def test_a_claimed_sender_counts_for_nothing(stage, client, server, messages):
    senders = []

    async def note_sender(note, sender):
        senders.append(sender)
        return note

    server.serve(Note, note_sender, set(Role))
    await ask(client)
    forged = stanzas.encode(replace(messages[0], reply_with="forged", conversation_id="other"))
    client.client.write(forged.replace(b"<message ", b'<message from="privacy@localhost" '))
    await until(lambda: len(senders) == 2)
    assert senders == ["learning@localhost"] * 2


async def test_silence_ends_at_the_deadline(stage, client, server):
    server.serve(Note, for_ever, CALLERS)
    asking = asyncio.create_task(ask(client))
    await until(lambda: server.board.conversations)
    stage.clock.advance(PATIENCE)
    with pytest.raises(NoAnswer):
        await asking
    await until(lambda: not server.board.conversations)


async def test_an_absent_agent_is_named_at_once(client, server):
    await server.stop()
    with pytest.raises(Failed, match="vendor-a agent is not running"):
        await ask(client)


async def test_cancelling_a_request_stops_the_work(client, server, messages):
    server.serve(Note, for_ever, CALLERS)
    asking = asyncio.create_task(ask(client))
    await until(lambda: server.board.conversations)
    asking.cancel()
    await until(lambda: not server.board.conversations)
    assert acts(messages) == ["request", "cancel", "inform"]


async def test_a_repeat_is_answered_without_repeating_the_effect(client, server, messages):
    effects = []

    async def act(note, sender):
        effects.append(note)
        return note

    server.serve(Note, act, CALLERS)
    await ask(client)
    client.board.post(messages[0])
    await until(lambda: len(messages) == 4)
    assert acts(messages) == ["request", "inform"] * 2
    assert len(effects) == 1


async def test_a_slow_conversation_stalls_no_other(client, server):
    async def slow_for_some(note, sender):
        return await (for_ever if note.text == "slow" else echo)(note, sender)

    server.serve(Note, slow_for_some, CALLERS)
    slow = asyncio.create_task(ask(client, "slow"))
    answers = await asyncio.gather(*(ask(client, str(number)) for number in range(200)))
    assert [answer.text for answer in answers] == list(map(str, range(200)))
    assert slow.cancel()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'{"text":"hello"}', b"{"),
        (b'{"text":"hello"}', b'{"text":7}'),
        (b'performative="request"', b'performative="shout"'),
        (b'performative="request"', b'performative="agree"'),
        (b'type="Note"', b'type="Nothing"'),
        (b'type="Note">', b'type="Done">'),
        (b"fipa-request", b"fipa-auction-dutch"),
        (b"urn:shopfolk:acl:1", b"urn:other"),
        (b'language="json"', b'language="json" page="2/3"'),
    ],
)
async def test_a_malformed_message_is_not_understood(client, server, messages, old, new):
    server.serve(Note, echo, CALLERS)
    await ask(client)
    stanza = stanzas.encode(replace(messages[0], reply_with="again", reply_by=None))
    client.client.write(stanza.replace(old, new))
    await until(lambda: len(messages) > 2)
    assert (await ask(client)).text == "hello"
    assert acts(messages[2:]) == ["not-understood", "request", "inform"]


async def test_content_that_nobody_serves_is_not_understood(client, server):
    with pytest.raises(NotUnderstood, match="takes no Note"):
        await ask(client)


async def test_an_opening_needs_a_deadline_that_has_not_passed(stage, client, server):
    server.serve(Note, echo, CALLERS)
    for reply_by, code in ((None, "missing-parameter"), (stage.clock.now(), "expired")):
        with client.board.open(REQUEST, "vendor-a@localhost") as conversation:
            conversation.send(Act.REQUEST, Note(text=""), reply_by)
            assert (await conversation.receive(None)).content.code == code


async def test_subscription_gives_each_value_until_cancelled(client, server, messages):
    changes, closed = asyncio.Queue(), asyncio.Event()

    async def values(topic):
        try:
            yield topic
            while True:
                yield Note(text=await changes.get())
        finally:
            closed.set()

    server.add(Publisher(Note, values, CALLERS))
    async with Subscription(client.board, "vendor-a", Note(text="now"), Note) as notes:
        for change in "ab":
            changes.put_nowait(change)
        assert [(await anext(notes)).text for _ in range(3)] == ["now", "a", "b"]
    await closed.wait()
    assert acts(messages) == ["subscribe", "inform", "inform", "inform", "cancel", "inform"]


@dataclass
class Promise:
    bid: Note
    history: list = field(default_factory=list)

    async def fulfil(self):
        self.history.append("fulfilled")
        return self.bid

    def release(self):
        self.history.append("released")


async def bidder(stage, name):
    history = []

    def commit(call):
        if name in call.text:
            raise Refused("no", "not for me")
        return Promise(Note(text=f"{name} for {call.text}"), history)

    (await stage.agent(f"vendor-{name}")).add(Bidder(Note, commit, CALLERS))
    return f"vendor-{name}@localhost", history


async def test_contract_net_works_only_for_the_winner(stage, client):
    (a, a_did), (b, b_did), (c, c_did) = [await bidder(stage, name) for name in "abc"]
    with Tendering(client.board, [a, b, c], Note, Note) as tendering:
        assert (await tendering.call(Note(text="c"))).keys() == {a, b}
        assert a_did == []
        assert (await tendering.award(a, stage.clock.now() + PATIENCE)).text == "a for c"
    await until(lambda: b_did)
    assert (a_did, b_did, c_did) == (["fulfilled", "released"], ["released"], [])
    assert isinstance(tendering.setbacks[c], Refused)


async def test_contract_net_has_one_extra_round(stage, client):
    a, did = await bidder(stage, "a")
    with Tendering(client.board, [a], Note, Note) as tendering:
        await tendering.call(Note(text="1"))
        assert (await tendering.call(Note(text="2"), among=[a]))[a].text == "a for 2"
        assert did == ["released"]
        with pytest.raises(RuntimeError, match="2 rounds"):
            await tendering.call(Note(text="3"), among=[a])


async def test_a_late_bid_is_rejected_as_late(stage, client, server, messages):
    class Dawdler(Bidder):
        async def respond(self, conversation, content, reply_by):
            await closed.wait()
            await super().respond(conversation, content, reply_by)

    closed = asyncio.Event()
    server.add(Dawdler(Note, Promise, CALLERS))
    with Tendering(client.board, ["vendor-a@localhost"], Note, Note) as tendering:
        calling = asyncio.create_task(tendering.call(Note(text="")))
        await until(lambda: server.board.conversations)
        await server.client.round_trip()
        stage.clock.advance(BIDDING_TIME)
        assert await calling == {}
    closed.set()
    await until(lambda: len(messages) == 3)
    assert (messages[2].performative, messages[2].content.code) == ("reject-proposal", "late")


async def test_a_bid_lapses(stage, client):
    a, did = await bidder(stage, "a")
    with client.board.open(CONTRACT_NET, a) as conversation:
        conversation.send(Act.CFP, Note(text=""), stage.clock.now() + BIDDING_TIME)
        await conversation.receive(None)
        stage.clock.advance(BID_VALIDITY)
        await until(lambda: did)
        conversation.send(Act.ACCEPT_PROPOSAL, Done())
        await client.client.round_trip()
    assert did == ["released"]
