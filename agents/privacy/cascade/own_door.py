"""Makes a privacy agent an own door."""

from agents.privacy.agent import PrivacyAgent
from agents.privacy.cascade.cascade import Cascade
from agents.privacy.keyring import Keyring


def put_behind(door: PrivacyAgent, cascade: Cascade) -> None:
    """Before it starts. From then on, no message of its reaches an agent but through `cascade`."""
    (keyring,) = (one for one in door.behaviours if isinstance(one, Keyring))
    keyring.reroute(cascade.address, door.add(cascade).carry)
