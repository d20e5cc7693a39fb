"""First answers, kept so that a caller who never got one can safely ask again."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from paraph.signature import Signature
from paraph.store.errors import IdempotencyConflict
from paraph.store.names import checked_text
from paraph.store.records import Record
from paraph.store.schema import answers
from paraph.store.sealing import Cipher
from paraph.store.vault import Settings, Vault

KEPT_SECONDS = 24 * 3600

_FIND = answers.select().where(answers.c.id == sa.bindparam("id"))
_INSERT = answers.insert()
_EXPIRED = answers.delete().where(
    answers.c.id == sa.bindparam("id"), answers.c.at <= sa.bindparam("time")
)


@dataclass(frozen=True)
class Request:
    """A call that came with an idempotency key: one tag of who asked, and one of what."""

    id: str
    digest: str
    now: float
    cipher: Cipher  # The store's own, for an answer that belongs to no writer.

    @classmethod
    def of(
        cls,
        vault: Vault,
        settings: Settings,
        key: str | None,
        signatures: Iterable[Signature],
        *arguments: object,
    ) -> "Request | None":
        if key is None:
            return None
        tag = settings.cipher.tag
        asker = tag("request", vault.actor, checked_text(key, "an idempotency key"))
        digest = tag(*map(_ink_digest, signatures), *arguments)
        return cls(asker, digest, vault.clock(), settings.cipher)

    def first_answer(self, connection: sa.Connection, record: Record | None) -> Any:
        """Return what this request was told before, or None.

        Raises:
            IdempotencyConflict: The key came with another writer or body before.
        """
        row = connection.execute(_FIND, {"id": self.id}).one_or_none()
        if row is None or row.at <= self.now - KEPT_SECONDS:
            return None
        owner = record if record and record.id == row.writer_id else None
        if owner or row.writer_id is None:
            digest, answer = (owner or self).cipher.open_json(row.sealed, f"answer {self.id}")
            if digest == self.digest:
                return answer
        raise IdempotencyConflict("this idempotency key was used for another request")

    def keep(
        self,
        connection: sa.Connection,
        record: Record | None,
        answer: object,
        claimed_tag: str | None = None,
    ) -> None:
        connection.execute(_EXPIRED, {"id": self.id, "time": self.now - KEPT_SECONDS})
        sealed = (record or self).cipher.seal_json([self.digest, answer], f"answer {self.id}")
        row = {"id": self.id, "writer_id": record and record.id, "at": self.now, "sealed": sealed}
        connection.execute(_INSERT, row | {"claimed_tag": claimed_tag})


def _ink_digest(signature: Signature) -> list[str | None]:
    channels = (signature.x, signature.y, signature.t, signature.pressure, signature.stroke)
    return [None if each is None else hashlib.sha256(each.data).hexdigest() for each in channels]
