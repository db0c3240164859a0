"""Makes a privacy agent an own door."""

from agents.privacy.agent import PrivacyAgent
from agents.privacy.cascade.cascade import Cascade
from agents.privacy.cascade.collector import Collector
from agents.privacy.keyring import keyring_of


def put_behind(door: PrivacyAgent, cascade: Cascade) -> None:
    """Before it starts. From then on, no message of its reaches an agent but through `cascade`."""
    keyring = keyring_of(door)
    keyring.reroute(cascade.address, door.add(cascade).carry)
    door.add(Collector(door.database, door.delivery))
