"""The record of every decision and change. Each is written in the transaction that it describes."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from paraph.arguments import whole
from paraph.errors import InvalidArgument
from paraph.store.names import checked_text, writer_name
from paraph.store.records import Record
from paraph.store.schema import audit
from paraph.store.sealing import random_id
from paraph.store.vault import Settings, Vault

_INSERT = audit.insert().inline()
_LARGEST = 2**63 - 1  # That a database takes.


@dataclass(frozen=True)
class AuditRecord:
    """One decision or change. Erasure empties `writer`, `context` and `details`.

    Attributes:
        number: Its place in the audit.
        id: For a decision, the decision's own.
        outcome: A decision's reason, why there was none, or "named" or "nobody" for a search.
        actor: Whom the store was acting as, such as an API key's id.
        writer_id: A random id, which outlives the writer.
    """

    number: int
    id: str
    at: datetime
    action: str
    outcome: str | None
    actor: str | None
    writer_id: str | None
    writer: str | None
    context: str | None
    details: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"at": self.at.isoformat()}


def log(
    vault: Vault,
    connection: sa.Connection,
    settings: Settings,
    action: str,
    record: Record | None = None,
    *,
    outcome: str | None = None,
    context: str | None = None,
    claimed_tag: str | None = None,
    **details: object,
) -> str:
    """Add a record, and return its id. The writer, if there is one, must be locked."""
    now = vault.clock()
    record_id = f"{int(now):09x}{random_id()}"  # Ids that rise keep their index quick.
    cipher = (record or settings).cipher
    row = {
        "id": record_id,
        "at": now,
        "action": action,
        "outcome": outcome,
        "actor": vault.actor,
        "writer_id": record and record.id,
        "context_tag": context and settings.cipher.tag("context", context),
        "sealed": cipher.seal_json({"context": context, **details}, f"audit {record_id}"),
        "claimed_tag": claimed_tag,
    }
    connection.execute(_INSERT, row)
    return record_id


def read(
    store: Vault,
    writer: str | None = None,
    *,
    id: str | None = None,
    context: str | None = None,
    since: datetime | None = None,
    before: int | None = None,
    limit: int = 100,
) -> list[AuditRecord]:
    """Return the audit's records that meet every condition given, the newest first.

    Args:
        id: A decision's id, or the random id of a writer.
        since: A time. One with no zone is local.
        before: The `number` of the last record of the page before.
    """
    limit = whole("limit", limit, 0, _LARGEST)
    if before is not None:
        before = whole("before", before, 0, _LARGEST)
    if not isinstance(since, datetime | None):
        raise InvalidArgument("since must be a datetime")
    with store.database.snapshot() as connection:
        settings = store.settings(connection)
        wanted = [audit.c.at > store.clock() - settings.policy.audit_seconds]
        if writer is not None:
            wanted.append(audit.c.writer_id == store.find(connection, writer_name(writer))[1].id)
        if id is not None:
            wanted.append((audit.c.id == checked_text(id, "an id")) | (audit.c.writer_id == id))
        if context is not None:
            tag = settings.cipher.tag("context", checked_text(context, "the context"))
            wanted.append(audit.c.context_tag == tag)
        if since is not None:
            wanted.append(audit.c.at >= since.timestamp())
        if before is not None:
            wanted.append(audit.c.number < before)
        query = audit.select().where(*wanted).order_by(audit.c.number.desc()).limit(limit)
        rows = connection.execute(query).all()
        owners = {row.writer_id for row in rows} - {None}
        records = {owner: store.by_id(connection, owner) for owner in owners}
    return [_opened(row, settings, records.get(row.writer_id)) for row in rows]


def _opened(row: sa.Row[Any], settings: Settings, record: Record | None) -> AuditRecord:
    cipher = (record or settings).cipher
    details = cipher.open_json(row.sealed, f"audit {row.id}") if row.sealed else {}
    return AuditRecord(
        row.number,
        row.id,
        datetime.fromtimestamp(row.at, UTC),
        row.action,
        row.outcome,
        row.actor,
        row.writer_id,
        record.name if record else None,
        details.pop("context", None),
        details,
    )
