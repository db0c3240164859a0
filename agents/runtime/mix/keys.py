"""A node's address and key, in the one line that its operator hands to users."""

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from agents.runtime.mix.packets import ADDRESS, MAX_ADDRESS, Hop


def new_key() -> str:
    return X25519PrivateKey.generate().private_bytes_raw().hex()


def card(address: str, key: X25519PrivateKey) -> str:
    return f"{address} {key.public_key().public_bytes_raw().hex()}"


def read_card(written: object) -> Hop:
    try:
        address, digits = str(written).lower().split()
        key = X25519PublicKey.from_public_bytes(bytes.fromhex(digits))
        X25519PrivateKey.generate().exchange(key)  # refuses the few keys that would hide nothing
        if len(address) > MAX_ADDRESS or not ADDRESS.fullmatch(address):
            raise ValueError
    except ValueError:
        raise ValueError(
            'Input should be an address and a key of 64 hex digits, as "shopfolk key" prints them'
        ) from None
    return Hop(address, key)
