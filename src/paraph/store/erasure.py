"""Removing a writer, or what has expired, so that nothing is left."""

from typing import TYPE_CHECKING

import sqlalchemy as sa

from paraph.errors import StoreError
from paraph.store import audit, changes, retention, schema
from paraph.store.database import retrying
from paraph.store.errors import StoreUnavailable
from paraph.store.names import writer_name
from paraph.store.vault import Vault

if TYPE_CHECKING:
    from paraph.store.store import Store

_OWNED = (schema.references, schema.summaries, schema.distances, schema.sketches, schema.probes)


@retrying
def erase(store: "Store", writer: str) -> str:
    """Remove a writer's name, key, ink and all that came of it.

    Returns:
        The random id under which the audit keeps their bare records.
    """
    with store.database.writing() as connection:
        settings, record = store.find(connection, writer_name(writer))
        store.lock(connection, record)
        audit.log(store, connection, settings, "erase", record)
        tag = settings.tag(record.name)
        own = schema.audit.update().where(_naming(schema.audit, record.id, tag))
        connection.execute(own.values(sealed=None, context_tag=None, claimed_tag=None))
        connection.execute(schema.answers.delete().where(_naming(schema.answers, record.id, tag)))
        for table in _OWNED:
            connection.execute(table.delete().where(table.c.writer_id == record.id))
        connection.execute(schema.writers.delete().where(schema.writers.c.id == record.id))
        changes.announce(connection, [record.id])
    store.cache.forget(record.id)
    store.index.forget(record.id)
    scrub_after(store, "the writer is erased")
    return record.id


def prune(store: Vault) -> int:
    """Delete all that is past its retention, clear the file of traces, and return the row count.

    Verifying and the service delete expired rows as they go, so only an idle store needs this.
    """
    total = retention.sweep_all(store)
    store.database.scrub()
    return total


def scrub_after(vault: Vault, done: str) -> None:
    """Clear the file of traces. If that fails, say that what was `done` still stands."""
    try:
        vault.database.scrub()
    except StoreError as error:
        raise StoreUnavailable(
            f"{done}, but traces may be left until `paraph prune` succeeds: {error}"
        ) from None


def _naming(table: sa.Table, writer_id: str, tag: str) -> sa.ColumnElement[bool]:
    """Choose a writer's rows, and those of attempts on their name before they had it."""
    earlier = table.c.writer_id.is_(None) & (table.c.claimed_tag == tag)
    return (table.c.writer_id == writer_id) | earlier
