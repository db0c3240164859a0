"""Knowing a persona's id gives nothing."""

from dataclasses import replace
from datetime import timedelta

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from agents.runtime.stanzas import payload_of
from behaviours.errors import Refused, Setback
from behaviours.request import query, request
from behaviours.signing import personae_in, signed
from ontology.content import Content, Done, Value
from ontology.roles import Role
from ontology.taste import Profile, ShowProfile
from tests.society.support import search

pytestmark = pytest.mark.embedded
KEY, OTHER_KEY = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
PERSONA = KEY.public_key().public_bytes_raw().hex()


class Part(Value):
    persona: str


class Errand(Content):
    parts: tuple[Part, ...]
    text: str = "<é & \uffff>"


ERRAND = Errand(parts=(Part(persona=PERSONA),))


def sign(envelope, key=KEY):
    return signed(envelope, payload_of(envelope), [key])


def sent_with(**changed):
    """Signed with these parts, and sent with the envelope's own."""
    return lambda envelope: replace(envelope, proof=sign(replace(envelope, **changed)).proof)


def with_other_text(envelope):
    proof = sign(envelope).proof
    return replace(envelope, proof=replace(proof, payload=proof.payload[:-1] + b',"text":"x"}'))


FAULTS = {
    "no signature": lambda envelope: envelope,
    "another key": lambda envelope: sign(envelope, OTHER_KEY),
    "another receiver": sent_with(receiver="monitor@localhost"),
    "another door": sent_with(sender="elsewhere@localhost"),
    "another id": sent_with(reply_with="1"),
    "another conversation": sent_with(conversation_id="1"),
    "another content": with_other_text,
    "a later deadline": lambda e: replace(sign(e), reply_by=e.reply_by + timedelta(days=1)),
}


@pytest.mark.parametrize("name", ["privacy", "gateway"])
async def test_only_the_very_message_that_was_signed_is_served_and_only_once(stage, name):
    door, learning, served = await stage.agent(name), await stage.agent("learning"), []

    async def serve(errand, sender):
        served.append(errand)
        return Done()

    learning.serve(Errand, serve, {Role.PRIVACY})
    post, sent = door.board.post, []
    for fault, spoil in FAULTS.items():
        door.board.post = lambda envelope, spoil=spoil: post(spoil(envelope))
        with pytest.raises(Refused, match="not signed"):
            await request(door.board, "learning", ERRAND, Done)
        assert not served, fault
    door.board.post = lambda envelope: (sent.append(sign(envelope)), post(sent[-1]))
    await request(door.board, "learning", ERRAND, Done)
    post(sent[0])
    await request(door.board, "learning", Errand(parts=ERRAND.parts, text="next"), Done)
    assert [errand.text for errand in served] == [ERRAND.text, "next"]


async def test_a_door_cannot_act_for_a_persona_that_is_not_its_own(society):
    with pytest.raises(Setback, match="does not hold the key"):
        await query(
            society.agents["privacy"].board, "learning", ShowProfile(persona=PERSONA), Profile
        )


async def test_a_doors_ids_have_no_part_in_common(demo, api, messages):
    for words in ("tea", "coffee", "kettle"):
        await search(api, words)
    openings = [m for m in messages if m.sender.startswith("privacy@") and personae_in(m.content)]
    parts = [part[:6] for m in openings for part in m.reply_with.split(".")]
    assert len(set(parts)) == len(parts) >= 6
