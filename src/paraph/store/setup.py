"""Finding out what a database holds, and making or upgrading a store in it."""

import sqlalchemy as sa

from paraph.errors import StoreError
from paraph.store import schema
from paraph.store.database import Database
from paraph.store.errors import MissingStore, WrongKey
from paraph.store.keyring import Keyring
from paraph.store.policy import Policy
from paraph.store.sealing import Cipher
from paraph.store.vault import Vault

_VERSION = sa.select(sa.column("version_num", sa.Text)).select_from(sa.table(schema.VERSION_TABLE))


def prepare(vault: Vault, *, create: bool) -> None:
    """Leave a current store that the keys open, or raise and leave all as it was."""
    database = vault.database
    version = stored_version(database)
    if version is None and not create:
        raise MissingStore(f"there is no store at {database.name}: nobody is enrolled")
    if version is None and not (database.path or vault.keyring.given):
        raise WrongKey("a store on PostgreSQL needs PARAPH_KEY; `paraph keys generate` makes one")
    if version != schema.VERSION:
        with database.building() as connection:
            if upgrade(database, connection):
                _make_settings(connection, vault.keyring)
            vault.settings(connection)  # With a wrong key, the upgrade is rolled back.
    with database.reading() as connection:
        vault.settings(connection)


def stored_version(database: Database) -> str | None:
    """Return the version of the store's schema, or None if there is no store yet."""
    try:
        if database.path and not database.path.exists():
            return None
    except OSError as error:
        raise StoreError(f"cannot open {database.name}: {error.strerror}") from None
    with database.snapshot() as connection:
        return _version(database, connection)


def upgrade(database: Database, connection: sa.Connection) -> bool:
    """Bring the tables up to date while `building`, and tell whether there were none before."""
    from paraph.store import migrations

    is_new = _version(database, connection) is None
    migrations.upgrade(connection)
    return is_new


def _version(database: Database, connection: sa.Connection) -> str | None:
    tables = sa.inspect(connection).get_table_names()
    if schema.VERSION_TABLE not in tables:
        if tables and database.path:
            raise StoreError(f"{database.name} is another program's database, not a store")
        return None
    version = str(connection.execute(_VERSION).scalar())
    if not version.isdecimal() or int(version) > int(schema.VERSION):
        raise StoreError(f"{database.name} was written by a newer release of paraph; upgrade")
    return version


def _make_settings(connection: sa.Connection, keyring: Keyring) -> None:
    key_id = keyring.given[0] if keyring.given else keyring.create()
    key = keyring.wrap(key_id, Cipher.random(), "settings")
    connection.execute(schema.settings.insert().values(policy=Policy().to_json(), **key))
