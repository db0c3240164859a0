"""Draws agents' messages as a sequence diagram, in text."""

from collections.abc import Sequence

from ontology.acl import Envelope
from ontology.content import Done, Reason
from ontology.roles import name_of

COLUMN = 10


def diagram(envelopes: Sequence[Envelope]) -> str:
    ends = [address for one in envelopes for address in (one.sender, one.receiver)]
    agents = list(dict.fromkeys(ends))
    lines = ["".join(_short(agent).ljust(COLUMN) for agent in agents).rstrip()]
    for envelope in envelopes:
        row = list("|".ljust(COLUMN) * (len(agents) - 1) + "|")
        start, end = (COLUMN * agents.index(a) for a in (envelope.sender, envelope.receiver))
        left, right = sorted((start, end))
        shaft = "-" * (right - left - 2)
        row[left + 1 : right] = shaft + ">" if start < end else "<" + shaft
        lines.append(f"{''.join(row)}  {_label(envelope)}")
    return "\n".join(lines)


def _short(address: str) -> str:
    return name_of(address).removeprefix("vendor-").removeprefix("demo-")[: COLUMN - 1]


def _label(envelope: Envelope) -> str:
    content = envelope.content
    if isinstance(content, Done):
        return envelope.performative
    what = content.code if isinstance(content, Reason) else type(content).__name__
    return f"{envelope.performative} {what}"
