"""The encryption keys: those in `PARAPH_KEY`, or else one private file for each.

They seal only the random keys that a store keeps for itself and for each writer.
"""

import logging
import os
import secrets
from pathlib import Path

from platformdirs import user_config_path

from paraph.store.disk import drafting
from paraph.store.errors import WrongKey
from paraph.store.sealing import Cipher

_MIN_LENGTH = 32
_log = logging.getLogger("paraph.store")


def generate_key() -> str:
    """Return a new value for `PARAPH_KEY`."""
    return secrets.token_hex(32)


class Keyring:
    """Finds a key by its id. Only `create` ever makes one, and none is ever overwritten."""

    def __init__(self, keys: str | None = None) -> None:
        keys = os.environ.get("PARAPH_KEY") if keys is None else keys
        self._folder = user_config_path("paraph") / "keys"
        self._keys = {} if keys is None else _parse(keys, "PARAPH_KEY")
        self.given = list(self._keys)  # Ids, the newest first. Given keys shut out the files.

    def wrap(self, key_id: str, cipher: Cipher, place: str) -> dict[str, str | bytes]:
        """Return the two columns that hold a random key."""
        return {"key_id": key_id, "wrapped_key": self._key(key_id).seal(cipher.secret, place)}

    def unwrap(self, key_id: str, wrapped: bytes, place: str) -> Cipher:
        return Cipher(self._key(key_id).open(wrapped, place))

    def create(self) -> str:
        """Write a new key file, synced before anything is sealed under it, and return its id."""
        key = generate_key()
        (key_id,) = _parse(key, "the new key")
        with drafting(self._path(key_id)) as draft:
            draft.write_text(key + "\n")
        _log.warning(
            "Made the encryption key %s. Back it up, apart from the store: "
            "without it no signature can be read.",
            self._path(key_id),
        )
        return key_id

    def _key(self, key_id: str) -> Cipher:
        if key_id not in self._keys:
            if self.given:
                raise WrongKey(f"PARAPH_KEY does not hold this store's key, whose id is {key_id}")
            self._keys[key_id] = self._read(key_id)
        return self._keys[key_id]

    def _read(self, key_id: str) -> Cipher:
        path = self._path(key_id)
        try:
            return _parse(path.read_text(encoding="utf-8-sig"), str(path))[key_id]
        except OSError as error:
            raise WrongKey(
                f"this store's key is missing: set PARAPH_KEY, or restore {path} ({error.strerror})"
            ) from None
        except (KeyError, UnicodeError):
            raise WrongKey(f"{path} does not hold this store's key; restore it") from None

    def _path(self, key_id: str) -> Path:
        return self._folder / f"{key_id}.key"


def _parse(text: str, source: str) -> dict[str, Cipher]:
    keys = text.replace(",", " ").split() if isinstance(text, str) else []
    if not keys or not all(key.isascii() and len(key) >= _MIN_LENGTH for key in keys):
        raise WrongKey(
            f"{source} must hold keys of at least {_MIN_LENGTH} random ASCII characters, "
            "such as `paraph keys generate` prints"
        )
    ciphers = [Cipher(key.encode()) for key in keys]
    return {cipher.tag("key id")[:16]: cipher for cipher in ciphers}
