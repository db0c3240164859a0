"""A persona's id is a public key, and a door signs each opening that names it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import get_args

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import BaseModel

from ontology.acl import Envelope, Proof


def personae_in(content: BaseModel) -> list[str]:
    """The value of each field named `persona`, however deep."""
    return sorted(set(_personae(content)))


def signed(opening: Envelope, payload: bytes, keys: Sequence[Ed25519PrivateKey]) -> Envelope:
    """`payload` is the content as it will cross the wire, and `keys` follow `personae_in`."""
    statement = _statement(opening, payload)
    return replace(opening, proof=Proof(payload, tuple(key.sign(statement) for key in keys)))


def is_proven(opening: Envelope) -> bool:
    """Whether every persona that it names has signed this very message."""
    personae, proof = personae_in(opening.content), opening.proof
    if proof is None:
        return not personae
    statement = _statement(opening, proof.payload)
    try:
        for persona, signature in zip(personae, proof.signatures, strict=True):
            Ed25519PublicKey.from_public_bytes(bytes.fromhex(persona)).verify(signature, statement)
    except (InvalidSignature, ValueError):
        return False
    return True


def _statement(opening: Envelope, payload: bytes) -> bytes:
    kind = type(opening.content)
    heading = [
        "shopfolk opening 1",
        *(opening.sender, opening.receiver, opening.reply_to),
        *(opening.protocol, opening.performative, kind.ontology, kind.__name__),
        *(opening.conversation_id, opening.reply_with),
        opening.reply_by and opening.reply_by.isoformat(),
    ]
    return json.dumps(heading).encode() + payload


def _personae(value: object) -> Iterator[str]:
    if isinstance(value, BaseModel):
        for name in _fields_to_search(type(value)):
            field = getattr(value, name)
            yield from [field] if name == "persona" and field else _personae(field)
    elif isinstance(value, tuple | list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _personae(item)


@cache
def _fields_to_search(kind: type[BaseModel]) -> tuple[str, ...]:
    """Found once per type, so that a thousand offers are not searched for a persona."""
    return tuple(
        name
        for name, field in kind.model_fields.items()
        if name == "persona" or _may_name_one(field.annotation, frozenset())
    )


def _may_name_one(annotation: object, within: frozenset[type]) -> bool:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = {} if annotation in within else annotation.model_fields
        return "persona" in fields or any(
            _may_name_one(field.annotation, within | {annotation}) for field in fields.values()
        )
    return any(_may_name_one(part, within) for part in get_args(annotation))
