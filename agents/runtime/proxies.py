"""A proxy as the settings name it, and which one a shop is reached through."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from yarl import URL

_SCHEMES: dict[str, Literal["http", "socks5"]] = {
    "http": "http",
    "socks5": "socks5",
    "socks5h": "socks5",  # curl's spelling for DNS at the proxy, which is the only way here
}
_FORM = "Input should be like socks5://127.0.0.1:9050 or http://user:password@proxy.example:3128"
MAX_CREDENTIAL_BYTES = 255  # RFC 1929


@dataclass(frozen=True)
class Proxy:
    kind: Literal["http", "socks5"]
    host: str
    port: int
    user: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)


def read_proxy(written: object) -> Proxy:
    """No error quotes what was written, since that may hold a password."""
    try:
        url = URL(written.strip() if isinstance(written, str) else "")
    except ValueError:
        raise ValueError(_FORM) from None
    extra = url.path != "/" or url.query_string or url.fragment
    if url.scheme not in _SCHEMES or not url.raw_host or not url.explicit_port or extra:
        raise ValueError(_FORM)
    if bool(url.user) != bool(url.password):
        raise ValueError("Input should have both a user and a password, or neither")
    if any(not t.isascii() or len(t) > MAX_CREDENTIAL_BYTES for t in (url.user, url.password) if t):
        raise ValueError(f"A user or password is up to {MAX_CREDENTIAL_BYTES} ASCII characters")
    return Proxy(_SCHEMES[url.scheme], url.raw_host, url.explicit_port, url.user, url.password)


def read_shop_proxy(written: object) -> Proxy | None:
    return None if written == "direct" else read_proxy(written)


def read_shop(written: str) -> str:
    """A host, in the spelling that `proxy_for` compares. A key that never matched would leak."""
    try:
        url = URL(written if "://" in written else f"//{written}")
    except ValueError:
        url = URL()
    host = (url.raw_host or "").removeprefix("*").strip(".").removeprefix("www.")
    if not host or url.explicit_port or url.path.strip("/") or set(host) & set("* ,"):
        raise ValueError("Input should be a host with no port or path, like shop.example")
    return host


def proxy_for(
    host: str, shop: str, by_shop: Mapping[str, Proxy | None], otherwise: Proxy | None
) -> Proxy | None:
    """What is fetched for `shop` keeps to that shop's proxy, whichever `host` it lies on."""
    return _listed(shop, by_shop, None) or _listed(host, by_shop, otherwise)


def _listed(
    host: str, by_shop: Mapping[str, Proxy | None], otherwise: Proxy | None
) -> Proxy | None:
    name = host.rstrip(".")
    while name and name not in by_shop:
        name = name.partition(".")[2]
    return by_shop[name] if name else otherwise
