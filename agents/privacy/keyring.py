"""Every message that the door sends passes here, and is signed by the personae that it names."""

from collections.abc import Callable, Sequence

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from agents.privacy.lifecycle import store
from agents.privacy.lifecycle.erasure import Erasure
from agents.runtime.agent import SocietyAgent
from agents.runtime.database import Database
from agents.runtime.stanzas import payload_of
from behaviours.errors import Refused, Setback
from behaviours.signing import personae_in, signed
from behaviours.supervised import Standby
from ontology.acl import Act, Envelope
from ontology.personae import Forget


class Keyring(Standby):
    def __init__(self, database: Database, send: Callable[[Envelope], None]) -> None:
        super().__init__("keyring")
        self._database = database
        self.reroute(lambda envelope: envelope, send)
        self._keys: dict[str, Ed25519PrivateKey] = {}  # of active personae only
        self.erasure = Erasure(database, self.drop)

    def drop(self, persona: str) -> None:
        self._keys.pop(persona, None)

    def reroute(
        self, address: Callable[[Envelope], Envelope], send: Callable[[Envelope], None]
    ) -> None:
        """`address` gives an envelope the heading that it is to be signed and sent with."""
        self._address = address
        self._send = send

    def post(self, envelope: Envelope) -> None:
        personae = [] if envelope.in_reply_to else personae_in(envelope.content)
        if all(persona in self._keys for persona in personae):
            self._sign_and_send(envelope, [self._keys[persona] for persona in personae])
        else:
            self.spawn(self._fetch_keys_first(envelope, personae))

    def _sign_and_send(self, envelope: Envelope, keys: Sequence[Ed25519PrivateKey]) -> None:
        envelope = self._address(envelope)
        if keys:
            envelope = signed(envelope, payload_of(envelope), keys)
            self.runs += 1
        self._send(envelope)

    async def _fetch_keys_first(self, opening: Envelope, personae: Sequence[str]) -> None:
        held = await self._database.run(store.keys_of, personae)
        conversation = self.board.conversations.get((opening.conversation_id, opening.receiver))
        if conversation is None or conversation.last_sent is not opening:
            return  # cancelled meanwhile
        try:
            keys = [self._key(opening, one, *held.get(one, (None, None))) for one in personae]
            self._sign_and_send(opening, keys)
        except Setback as setback:
            conversation.break_off(setback.reason, setback.act)

    def _key(
        self, opening: Envelope, persona: str, stored: bytes | None, standing: store.Standing | None
    ) -> Ed25519PrivateKey:
        """A retired persona may only ask questions, and a forgotten one only be forgotten."""
        if stored is None or (standing == "forgotten") != isinstance(opening.content, Forget):
            raise Refused("unsigned", "this door does not hold the key of that persona")
        if standing == "retired" and opening.performative is not Act.QUERY_REF:
            raise Refused("conflict", 'that persona is retired; "revive persona NAME" ends that')
        key = Ed25519PrivateKey.from_private_bytes(stored)
        if standing == "active":
            self._keys[persona] = key
        return key


def keyring_of(agent: SocietyAgent) -> Keyring:
    return next(one for one in agent.behaviours if isinstance(one, Keyring))
