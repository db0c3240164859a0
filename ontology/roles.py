"""An agent's role follows from its address, for which the XMPP server vouches."""

from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    PRIVACY = "privacy"
    LEARNING = "learning"
    MONITOR = "monitor"
    VENDOR = "vendor"
    CATALOGUE = "catalogue"
    NAVIGATION = "navigation"
    DIRECTORY = "directory"
    GATEWAY = "gateway"
    RELAY = "relay"


# The gateway speaks for the doors that users run themselves.
DOORS = frozenset({Role.PRIVACY, Role.GATEWAY})
USUAL_ROLES = tuple(role for role in Role if role not in (Role.GATEWAY, Role.RELAY))
# No role starts with it, so a user's account is never taken for an agent's.
USER_PREFIX = "user-"
_SHOP_PREFIX = f"{Role.VENDOR}-"


def vendor_name(shop: str) -> str:
    return _SHOP_PREFIX + shop


def name_of(address: str) -> str:
    return address.partition("@")[0]


@lru_cache(maxsize=1024)
def role_of(address: str, domain: str) -> Role | None:
    """The role of a bare address in the society at `domain`; None for people and strangers."""
    name, _, host = address.partition("@")
    if host != domain:
        return None
    if name.startswith(_SHOP_PREFIX):
        return Role.VENDOR
    # Anybody may run a relay, so it has no standing in the society.
    return next((role for role in Role if role == name and role is not Role.RELAY), None)
