"""Deleting audit records, kept probes and first answers once their time is up."""

import sqlalchemy as sa

from paraph.store import idempotency
from paraph.store.policy import Policy
from paraph.store.schema import answers, audit, probes
from paraph.store.vault import Vault

_BATCH = 2_000  # Rows of each table, so that no caller waits long.
_INTERVAL = 2.0  # Seconds between the sweeps that ride along with decisions.


def _expired(table: sa.Table) -> sa.Delete:
    batch = sa.select(table.c.id).where(table.c.at <= sa.bindparam("time")).limit(_BATCH)
    return table.delete().where(table.c.id.in_(batch.with_for_update(skip_locked=True)))


_AUDIT, _PROBES, _ANSWERS = map(_expired, (audit, probes, answers))


def sweep(vault: Vault, connection: sa.Connection, policy: Policy) -> int:
    """Delete a batch of what has expired, and return the number of rows."""
    now = vault.swept_at[0] = vault.clock()
    lifetimes = (
        (_AUDIT, policy.audit_seconds),
        (_PROBES, policy.probe_seconds),
        (_ANSWERS, idempotency.KEPT_SECONDS),
    )
    return sum(connection.execute(each, {"time": now - life}).rowcount for each, life in lifetimes)


def sweep_all(vault: Vault) -> int:
    """Delete all that has expired, a batch to a transaction, and return the number of rows."""
    total, deleted = 0, 1
    while deleted:
        with vault.database.writing() as connection:
            deleted = sweep(vault, connection, vault.settings(connection).policy)
        total += deleted
    return total


def sweep_if_due(vault: Vault, connection: sa.Connection, policy: Policy) -> None:
    if abs(vault.clock() - vault.swept_at[0]) >= _INTERVAL:
        sweep(vault, connection, policy)
