"""API keys. A key is shown once, and the store keeps only a keyed hash of it."""

import hmac
import re
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from paraph.errors import InvalidArgument
from paraph.store import audit
from paraph.store.errors import NotFound
from paraph.store.names import checked_text, optional_text
from paraph.store.schema import api_keys
from paraph.store.vault import Vault

_ACTIVE = api_keys.c.revoked_at.is_(None)
_FIND = api_keys.select().where(api_keys.c.id == sa.bindparam("key"), _ACTIVE)
_SECRET = re.compile(r"paraph_(?P<id>[0-9a-f]+)_[0-9a-f]+")


class Scope(StrEnum):
    ENROLL = "enroll"
    VERIFY = "verify"
    IDENTIFY = "identify"
    MONITOR = "monitor"
    ADMIN = "admin"

    @classmethod
    def parse(cls, names: Iterable[str]) -> list["Scope"]:
        wanted = {str(name).lower() for name in names} if isinstance(names, Iterable) else set()
        if not wanted or not wanted <= set(cls):
            raise InvalidArgument(f"give a list of one or more of the scopes {', '.join(cls)}")
        return [scope for scope in cls if scope in wanted]


@dataclass(frozen=True)
class ApiKey:
    """What is known of a key, apart from its secret."""

    id: str
    label: str
    scopes: tuple[Scope, ...]
    created_at: datetime
    revoked_at: datetime | None

    def allows(self, scope: str) -> bool:
        """An admin key may do anything, since it could make itself another key."""
        return self.revoked_at is None and (scope in self.scopes or Scope.ADMIN in self.scopes)

    @property
    def discreet(self) -> bool:
        """A key that only verifies, or only identifies, may sit near a forger: it gets no score."""
        return self.scopes in ((Scope.VERIFY,), (Scope.IDENTIFY,))

    def to_dict(self) -> dict[str, Any]:
        revoked_at = self.revoked_at and self.revoked_at.isoformat()
        return asdict(self) | {"created_at": self.created_at.isoformat(), "revoked_at": revoked_at}


class ApiKeys:
    """A store's API keys: `store.api_keys`."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def create(self, scopes: Iterable[str], label: str | None = None) -> tuple[ApiKey, str]:
        """Make a key, and return it with its secret."""
        chosen = Scope.parse(scopes)
        with self._vault.database.writing() as connection:
            return self._insert(connection, chosen, optional_text(label, "a label") or "")

    def create_first(self) -> tuple[ApiKey, str] | None:
        """Make a key with every scope if the store never had one. Of many callers, one gets it."""
        with self._vault.database.writing() as connection:
            self._vault.locked_settings(connection)
            if connection.execute(api_keys.select().limit(1)).first():
                return None
            return self._insert(connection, list(Scope), "first key")

    def authenticate(self, secret: str) -> ApiKey | None:
        """Return the key that a secret belongs to, or None if it is unknown or revoked."""
        if not (isinstance(secret, str) and (parts := _SECRET.fullmatch(secret))):
            return None
        with self._vault.database.reading() as connection:
            row = connection.execute(_FIND, {"key": parts["id"]}).one_or_none()
            if row is None:
                return None
            digest = self._digest(connection, secret, row.scopes)
        return _key(row) if hmac.compare_digest(digest.encode(), row.digest.encode()) else None

    def revoke(self, key_id: str) -> None:
        """Stop a key working, in every process at once."""
        chosen = api_keys.update().where(api_keys.c.id == checked_text(key_id, "an id"), _ACTIVE)
        # The digest goes too, so that clearing the date does not bring the key back.
        revocation = chosen.values(revoked_at=self._vault.clock(), digest=f"revoked {key_id}")
        with self._vault.database.writing() as connection:
            if not connection.execute(revocation).rowcount:
                raise NotFound(f"no API key in use has the id {key_id!r}")
            self._log(connection, "revoke_api_key", key_id)

    def all(self) -> list[ApiKey]:
        """List the keys, revoked ones too, oldest first."""
        with self._vault.database.reading() as connection:
            rows = connection.execute(api_keys.select().order_by(api_keys.c.created_at)).all()
        return [_key(row) for row in rows]

    def _insert(
        self, connection: sa.Connection, scopes: list[Scope], label: str
    ) -> tuple[ApiKey, str]:
        key_id = secrets.token_hex(6)
        secret, allowed = f"paraph_{key_id}_{secrets.token_hex(24)}", " ".join(scopes)
        insert = api_keys.insert().values(
            id=key_id,
            digest=self._digest(connection, secret, allowed),
            label=label,
            scopes=allowed,
            created_at=self._vault.clock(),
        )
        row = connection.execute(insert.returning(api_keys)).one()
        self._log(connection, "create_api_key", key_id)
        return _key(row), secret

    def _log(self, connection: sa.Connection, action: str, key_id: str) -> None:
        audit.log(self._vault, connection, self._vault.settings(connection), action, key=key_id)

    def _digest(self, connection: sa.Connection, secret: str, scopes: str) -> str:
        """Keyed, so that writing to the database can neither make a key nor widen one.

        The secret is 192 random bits, so a slow hash would add nothing.
        """
        return self._vault.settings(connection).cipher.tag("api key", secret, scopes)


def _key(row: sa.Row[Any]) -> ApiKey:
    scopes = tuple(map(Scope, row.scopes.split()))
    revoked_at = None if row.revoked_at is None else datetime.fromtimestamp(row.revoked_at, UTC)
    created_at = datetime.fromtimestamp(row.created_at, UTC)
    return ApiKey(row.id, row.label, scopes, created_at, revoked_at)
