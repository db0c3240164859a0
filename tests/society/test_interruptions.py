"""Conversations that are cut short: by a death, a cancel or a deadline."""

import asyncio
from datetime import timedelta

import pytest

from behaviours.contract_net import BIDDING_TIME, Bidder, Tendering
from behaviours.errors import Failed
from behaviours.registration import all_offering
from behaviours.request import PATIENCE, request
from behaviours.subscribe import Publisher, Subscription
from ontology.acl import Act
from ontology.content import Done
from ontology.management import Entries
from ontology.protocols import CONTRACT_NET, SUBSCRIBE
from scenarios.process import started
from tests.society.support import until
from tests.society.test_protocols import CALLERS, Note, Promise, acts, for_ever

NOW = Note(text="now")


@pytest.fixture
async def client(stage):
    return await stage.agent("learning")


@pytest.fixture
async def server(stage):
    return await stage.agent("vendor-a")


async def once(topic):
    yield topic
    await asyncio.Event().wait()


async def test_a_subscriber_hears_when_the_publisher_stops(client, server):
    server.add(Publisher(Note, once, CALLERS))
    async with Subscription(client.board, "vendor-a", NOW, Note) as notes:
        await anext(notes)
        await server.stop()
        with pytest.raises(Failed, match="stopping"):
            await anext(notes)


async def test_a_subscriber_hears_when_the_publisher_is_killed(folder, client):
    client.clock.advance(timedelta(days=36500))  # so that no deadline has passed for the other
    for _ in range(2):
        async with (
            started(folder.path, "start", "--only", "directory") as process,
            Subscription(client.board, "directory", all_offering("shop"), Entries) as changes,
        ):
            await anext(changes)
            process.kill()
            with pytest.raises(Failed, match="directory agent is not running"):
                await anext(changes)


async def test_a_publisher_drops_a_subscriber_whose_connection_died(client, server):
    server.add(Publisher(Note, once, CALLERS))
    async with Subscription(client.board, "vendor-a", NOW, Note) as notes:
        await anext(notes)
        client.client.drop()
        await until(lambda: not server.board.conversations)
    assert server.board.finished[-1].acts[-1] is Act.FAILURE


async def test_a_publisher_drops_a_subscriber_that_left_without_a_word(client, server, messages):
    server.add(Publisher(Note, once, CALLERS))
    with client.board.open(SUBSCRIBE, server.board.address) as conversation:
        conversation.send(Act.SUBSCRIBE, NOW, client.clock.now() + PATIENCE)
    await until(lambda: server.board.finished)
    assert acts(messages) == ["subscribe", "inform", "cancel", "inform"]


async def test_a_request_fails_at_once_when_its_participant_dies(stage, server):
    with pytest.raises(Failed, match="not running"):  # so it greets one who is not there yet
        await request(server.board, "learning", NOW, Note)
    client = await stage.agent("learning")
    server.serve(Note, for_ever, CALLERS)
    asking = asyncio.create_task(request(client.board, "vendor-a", NOW, Note))
    await until(lambda: server.board.conversations)
    await server.client.round_trip()
    server.client.drop()
    with pytest.raises(Failed, match="vendor-a agent is not running"):
        await asking


async def test_a_cancel_that_overtakes_the_bid_is_obeyed(client, server, messages):
    class Slow(Bidder):
        async def respond(self, conversation, content, reply_by):
            await until(lambda: conversation.last_act is Act.CANCEL)
            await super().respond(conversation, content, reply_by)

    server.add(Slow(Note, Promise, CALLERS))
    with client.board.open(CONTRACT_NET, server.board.address) as conversation:
        conversation.send(Act.CFP, NOW, client.clock.now() + PATIENCE)
        conversation.send(Act.CANCEL, Done())
        await conversation.receive(None)
    assert acts(messages) == ["cfp", "cancel", "inform"]


async def test_a_late_bid_is_called_late_while_others_still_work(client, server, messages):
    class Slow(Bidder):
        async def respond(self, conversation, content, reply_by):
            await self.board.clock.sleep_until(reply_by + timedelta(seconds=1))
            await super().respond(conversation, content, reply_by)

    server.add(Slow(Note, Promise, CALLERS))
    with Tendering(client.board, [server.board.address], Note, Note) as tendering:
        calling = asyncio.create_task(tendering.call(NOW))
        await until(lambda: server.board.conversations)
        await server.client.round_trip()
        client.clock.advance(BIDDING_TIME)
        assert await calling == {}
        client.clock.advance(timedelta(seconds=1))
        await until(lambda: client.received)
    assert (messages[2].performative, messages[2].content.code) == ("reject-proposal", "late")


@pytest.mark.crashes
async def test_a_handlers_own_timeout_is_a_crash_and_not_the_deadline(client, server):
    async def impatient(note, sender):
        raise TimeoutError

    server.serve(Note, impatient, CALLERS)
    with pytest.raises(Failed, match="internal error"):
        await request(client.board, "vendor-a", NOW, Note)


@pytest.mark.crashes
@pytest.mark.embedded
async def test_a_crash_beside_a_behaviour_is_reported(server):
    async def fragile():
        raise ValueError

    server.chats.spawn(fragile())
    await until(lambda: server.last_crash)
    assert "ValueError in fragile" in server.last_crash
