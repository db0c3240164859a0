"""Every message that the door sends passes here, and is signed by the personae that it names."""

from collections.abc import Callable, Sequence

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from agents.privacy import store
from agents.runtime.database import Database
from agents.runtime.stanzas import payload_of
from behaviours.errors import Refused, Setback
from behaviours.signing import personae_in, signed
from behaviours.supervised import Standby
from ontology.acl import Envelope


class Keyring(Standby):
    def __init__(self, database: Database, send: Callable[[Envelope], None]) -> None:
        super().__init__("keyring")
        self._database = database
        self.reroute(lambda envelope: envelope, send)
        self._keys: dict[str, Ed25519PrivateKey] = {}

    def reroute(
        self, address: Callable[[Envelope], Envelope], send: Callable[[Envelope], None]
    ) -> None:
        """`address` gives an envelope the heading that it is to be signed and sent with."""
        self._address = address
        self._send = send

    def post(self, envelope: Envelope) -> None:
        personae = [] if envelope.in_reply_to else personae_in(envelope.content)
        if all(persona in self._keys for persona in personae):
            self._sign_and_send(envelope, personae)
        else:
            self.spawn(self._fetch_keys_first(envelope, personae))

    def _sign_and_send(self, envelope: Envelope, personae: Sequence[str]) -> None:
        envelope = self._address(envelope)
        if keys := [self._keys[persona] for persona in personae]:
            envelope = signed(envelope, payload_of(envelope), keys)
            self.runs += 1
        self._send(envelope)

    async def _fetch_keys_first(self, opening: Envelope, personae: Sequence[str]) -> None:
        for persona, key in (await self._database.run(store.keys_of, personae)).items():
            self._keys[persona] = Ed25519PrivateKey.from_private_bytes(key)
        conversation = self.board.conversations.get((opening.conversation_id, opening.receiver))
        if conversation is None or conversation.last_sent is not opening:
            return  # cancelled meanwhile
        try:
            if not self._keys.keys() >= set(personae):
                raise Refused("unsigned", "this door does not hold the key of that persona")
            self._sign_and_send(opening, personae)
        except Setback as setback:
            conversation.break_off(setback.reason)
