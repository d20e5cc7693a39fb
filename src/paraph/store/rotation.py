"""Moving a live store to a new encryption key."""

from typing import Any

import sqlalchemy as sa

from paraph.errors import InvalidArgument
from paraph.store import audit, schema
from paraph.store.erasure import scrub_after
from paraph.store.vault import Vault, key_place

_BATCH = 200  # Writers to a transaction.


def rotate_key(store: Vault) -> int:
    """Seal every writer's key under a new encryption key, and return how many were moved.

    The new key is the first in `PARAPH_KEY`, which must hold the old one too; or else a new key
    file. Call it again to finish a rotation that was cut short. Keep old keys for old backups.
    """
    with store.database.writing() as connection:
        _begin(store, connection)
    moved = 0
    while count := _move_batch(store):
        moved += count
    scrub_after(store, "the key is rotated")
    return moved


def _begin(vault: Vault, connection: sa.Connection) -> None:
    settings = vault.locked_settings(connection)
    given = vault.keyring.given
    if not given or given[0] == settings.key_id:
        if connection.execute(_behind(settings.key_id).limit(1)).first():
            return
        if given:
            raise InvalidArgument(
                "the store is wholly under the first key in PARAPH_KEY; to rotate, put a new one "
                "from `paraph keys generate` in front, with a comma after it"
            )
    key_id = given[0] if given else vault.keyring.create()
    wrapped = vault.keyring.wrap(key_id, settings.cipher, "settings")
    connection.execute(schema.settings.update().values(wrapped))
    audit.log(vault, connection, settings, "rotate_key", key=key_id)


def _move_batch(vault: Vault) -> int:
    with vault.database.writing() as connection:
        key_id = vault.locked_settings(connection, shared=True).key_id
        rows = connection.execute(_behind(key_id).limit(_BATCH).with_for_update()).all()
        for row in rows:
            cipher, place = vault.record(row).cipher, key_place(row.id, row.tag)
            vault.update(connection, row.id, **vault.keyring.wrap(key_id, cipher, place))
    return len(rows)


def _behind(key_id: str) -> sa.Select[Any]:
    writers = schema.writers
    return writers.select().where(writers.c.key_id != key_id).order_by(writers.c.id)
