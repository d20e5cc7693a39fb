"""Authenticated encryption, bound to the place where its result is stored."""

import hmac
import json
import secrets
import zlib
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from paraph.formats import native
from paraph.signature import Signature
from paraph.store.errors import DamagedStore

_NONCE_BYTES = 12


class Cipher:
    """AES-256-GCM and HMAC-SHA-256, under two keys derived from one secret.

    What is sealed for one `place` opens for no other, so rows cannot be swapped unnoticed.
    """

    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self._aead = AESGCM(hmac.digest(secret, b"seal", "sha256"))

    @classmethod
    def random(cls) -> "Cipher":
        return cls(secrets.token_bytes(32))

    def tag(self, *parts: object) -> str:
        """Return a keyed hash of JSON values."""
        return hmac.digest(self.secret, json.dumps(parts).encode(), "sha256")[:16].hex()

    def seal(self, content: bytes, place: str) -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._aead.encrypt(nonce, content, place.encode())

    def open(self, sealed: bytes, place: str) -> bytes:
        try:
            return self._aead.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], place.encode())
        except (InvalidTag, ValueError, TypeError):
            raise DamagedStore(f"the store is damaged at {place}; restore a backup") from None

    def seal_json(self, document: Any, place: str) -> bytes:
        return self.seal(json.dumps(document, separators=(",", ":")).encode(), place)

    def open_json(self, sealed: bytes, place: str) -> Any:
        return json.loads(self.open(sealed, place))

    def seal_ink(self, signature: Signature, place: str) -> bytes:
        return self.seal(zlib.compress(native.write(signature), level=1), place)

    def open_ink(self, sealed: bytes, place: str) -> Signature:
        return native.from_document(json.loads(zlib.decompress(self.open(sealed, place))))


def random_id() -> str:
    return secrets.token_hex(12)
