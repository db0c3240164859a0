"""The symmetric ciphers of a packet. Neither changes the length of what it enciphers."""

import hashlib
import hmac

from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.ciphers.algorithms import ChaCha20

KEY_BYTES = 32


def masked(key: bytes, data: bytes) -> bytes:
    """`data` XOR the key's stream. Each key has one use, so the nonce is fixed."""
    return Cipher(ChaCha20(key, bytes(16)), None).encryptor().update(data)


def subkey(key: bytes, purpose: str) -> bytes:
    return hmac.digest(key, purpose.encode(), hashlib.sha256)


def encipher(key: bytes, block: bytes) -> bytes:
    """LIONESS (Anderson and Biham, 1996): one changed bit garbles all, so none can be a mark."""
    return _rounds(key, block, (0, 1, 2, 3))


def decipher(key: bytes, block: bytes) -> bytes:
    return _rounds(key, block, (3, 2, 1, 0))


def _rounds(key: bytes, block: bytes, order: tuple[int, ...]) -> bytes:
    left, right = block[:KEY_BYTES], block[KEY_BYTES:]
    for number in order:
        round_key = subkey(key, f"body {number}")
        if number % 2:
            left = _xor(left, hmac.digest(round_key, right, hashlib.sha256))
        else:
            right = masked(_xor(left, round_key), right)
    return left + right


def _xor(one: bytes, other: bytes) -> bytes:
    return (int.from_bytes(one) ^ int.from_bytes(other)).to_bytes(KEY_BYTES)
