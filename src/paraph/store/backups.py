"""A backup is a store in one SQLite file, still encrypted, whichever database it came from."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from paraph import arguments
from paraph.errors import StoreError
from paraph.store import audit, keeping, schema, setup
from paraph.store.database import Database, Location
from paraph.store.disk import drafting
from paraph.store.keyring import Keyring
from paraph.store.vault import Vault

_BATCH = 200  # Rows in memory at once.


def backup(store: Vault, path: str | os.PathLike[str]) -> int:
    """Copy one moment of a live store to a new file, check it, and return the number of writers."""
    file = arguments.path("the backup", path)
    if os.path.lexists(file):
        raise StoreError(f"{file} exists, and a backup never overwrites a file")
    with drafting(file.absolute()) as draft, closing(Database(draft)) as copy:
        with store.database.snapshot() as source, copy.writing() as target:
            setup.upgrade(copy, target)
            _copy(source, target)
        return keeping.check(Vault(copy, store.keyring))


def restore(
    backup: str | os.PathLike[str], location: Location = None, *, key: str | None = None
) -> int:
    """Fill a new or empty store from a backup, whole or not at all; return the number of writers.

    The backup is checked first, and never changed. It needs the keys that it was made under.
    """
    keyring = Keyring(key)
    with _upgraded(backup, keyring) as source, closing(Database(location)) as database:
        count = keeping.check(source)
        setup.stored_version(database)  # Refuses what is not ours before anything is written.
        with source.database.snapshot() as rows, database.building() as target:
            setup.upgrade(database, target)
            _clear(database, target)
            _copy(rows, target)
            vault = Vault(database, keyring)
            audit.log(vault, target, vault.settings(target), "restore")
    return count


@contextmanager
def _upgraded(backup: str | os.PathLike[str], keyring: Keyring) -> Iterator[Vault]:
    """Open a backup, by way of a copy if an earlier release made it."""
    with closing(Database(backup)) as original:
        version = setup.stored_version(original)
        if version is None or original.path is None:
            raise StoreError(f"there is no backup at {original.name}")
        if version == schema.VERSION:
            yield Vault(original, keyring)
            return
        with TemporaryDirectory() as folder, closing(Database(Path(folder, "copy"))) as copy:
            shutil.copyfile(original.path, copy.name)
            setup.prepare(Vault(copy, keyring), create=False)
            yield Vault(copy, keyring)


def _clear(database: Database, connection: sa.Connection) -> None:
    """Take away the settings of a store that holds nothing else."""
    connection.execute(schema.settings.delete())  # First, so that no enrolment is under way.
    if any(
        connection.execute(each.select().limit(1)).first() for each in schema.metadata.sorted_tables
    ):
        raise StoreError(f"{database.name} is not empty; restore into a new store")


def _copy(source: sa.Connection, target: sa.Connection) -> None:
    for table in schema.metadata.sorted_tables:
        key = sa.tuple_(*table.primary_key)
        batch = table.select().order_by(*table.primary_key).limit(_BATCH)
        rows = source.execute(batch).all()
        while rows:
            target.execute(table.insert(), [row._asdict() for row in rows])
            last = tuple(getattr(rows[-1], column.name) for column in table.primary_key)
            rows = source.execute(batch.where(key > last)).all() if len(rows) == _BATCH else []
    if target.dialect.name == "postgresql":
        numbers = sa.func.pg_get_serial_sequence(schema.audit.name, "number")
        target.execute(sa.select(sa.func.setval(numbers, sa.func.max(schema.audit.c.number))))
