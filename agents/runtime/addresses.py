"""Which network addresses a shop's page, module or redirect may lead to."""

from collections.abc import Collection
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Network = IPv4Network | IPv6Network
_CARRY_IPV4 = (IPv6Network("64:ff9b::/96"), IPv6Network("::ffff:0:0/96"))
_PUBLIC_IPV6 = IPv6Network("2000::/3")


def permitted(host: str, allow_private: Collection[Network]) -> bool:
    """Whether a numeric address is public, or private and expressly allowed."""
    address = _unwrapped(ip_address(host))
    if any(address in network for network in allow_private):
        return True
    if isinstance(address, IPv6Address) and address not in _PUBLIC_IPV6:
        return False
    return address.is_global and not address.is_multicast


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address that only carries an IPv4 one is judged as that."""
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in _CARRY_IPV4):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address
