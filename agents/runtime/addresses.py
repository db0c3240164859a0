"""Which network addresses a shop's page, module or redirect may lead to."""

import socket
from collections.abc import Collection
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Network = IPv4Network | IPv6Network
_CARRY_IPV4 = (IPv6Network("64:ff9b::/96"), IPv6Network("::ffff:0:0/96"))
_PUBLIC_IPV6 = IPv6Network("2000::/3")
_LOCAL_ENDINGS = (".local", ".localdomain", ".internal", ".lan", ".home", ".corp", ".arpa")


def permitted(host: str, allow_private: Collection[Network]) -> bool:
    """Whether a numeric address is public, or private and expressly allowed."""
    address = _unwrapped(ip_address(host))
    if any(address in network for network in allow_private):
        return True
    if isinstance(address, IPv6Address) and address not in _PUBLIC_IPV6:
        return False
    return address.is_global and not address.is_multicast


def permitted_unresolved(host: str, allow_private: Collection[Network]) -> bool:
    """As much as can be told of a host that a proxy will look up, and we must not."""
    name = host.rstrip(".").lower()
    if name.rpartition(".")[2] == "localhost":
        return permitted("127.0.0.1", allow_private)
    with suppress(ValueError):
        return permitted(name, allow_private)
    with suppress(OSError, ValueError):  # resolvers also take 127.1, 0x7f.1 and 2130706433
        return permitted(socket.inet_ntoa(socket.inet_aton(name)), allow_private)
    return "." in name and not name.endswith(_LOCAL_ENDINGS)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address that only carries an IPv4 one is judged as that."""
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in _CARRY_IPV4):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address
