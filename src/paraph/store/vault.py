"""What every operation on a store starts from: its database, its keys and its writers' rows."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from paraph.errors import UnknownWriter
from paraph.methods import CalibratedMethod, MethodSpec, resolve
from paraph.store import schema
from paraph.store.cache import Cache
from paraph.store.database import Database
from paraph.store.errors import DamagedStore, Overtaken
from paraph.store.keyring import Keyring
from paraph.store.policy import Policy
from paraph.store.records import Record, Roll
from paraph.store.sealing import Cipher

# Built once: making a statement costs more than running it.
_SETTINGS = schema.settings.select()
_BY_TAG = schema.writers.select().where(schema.writers.c.tag == sa.bindparam("tag"))
_BY_ID = schema.writers.select().where(schema.writers.c.id == sa.bindparam("writer"))
_BY_IDS = schema.writers.select().where(
    schema.writers.c.id.in_(sa.bindparam("ids", expanding=True))
)
_LOCKED = _BY_ID.with_for_update()
_UPDATE = schema.writers.update().where(schema.writers.c.id == sa.bindparam("writer"))


@dataclass(frozen=True)
class Settings:
    """The store's own row. `cipher` makes tags, and seals what belongs to no writer."""

    key_id: str
    cipher: Cipher
    policy: Policy

    def tag(self, name: str) -> str:
        return self.cipher.tag("writer", name)


@dataclass(eq=False, repr=False)
class Vault:
    """The state behind a `Store`. Its methods are for this package alone."""

    database: Database
    keyring: Keyring
    method_spec: MethodSpec = None
    cache: Cache = field(default_factory=lambda: Cache(0))
    clock: Callable[[], float] = time.time
    actor: str | None = None
    swept_at: list[float] = field(default_factory=lambda: [0.0])  # A cell that copies share.

    @cached_property
    def method(self) -> CalibratedMethod:
        """Loaded on first use, since looking after a store needs none."""
        return resolve(self.method_spec)

    def settings(self, connection: sa.Connection, query: sa.Select[Any] = _SETTINGS) -> Settings:
        row = connection.execute(query).one_or_none()
        if row is None:
            raise DamagedStore("the store has lost its settings; restore a backup")
        cipher = self.keyring.unwrap(row.key_id, row.wrapped_key, "settings")
        return Settings(row.key_id, cipher, Policy.from_json(row.policy))

    def locked_settings(self, connection: sa.Connection, *, shared: bool = False) -> Settings:
        return self.settings(connection, _SETTINGS.with_for_update(read=shared))

    def search(self, connection: sa.Connection, name: str) -> tuple[Settings, Record | None]:
        settings = self.settings(connection)
        row = connection.execute(_BY_TAG, {"tag": settings.tag(name)}).one_or_none()
        return settings, None if row is None else self.record(row)

    def find(self, connection: sa.Connection, name: str) -> tuple[Settings, Record]:
        settings, record = self.search(connection, name)
        if record is None:
            raise UnknownWriter(f"nobody called {name!r} is enrolled")
        return settings, record

    def by_id(self, connection: sa.Connection, writer_id: str) -> Record | None:
        row = connection.execute(_BY_ID, {"writer": writer_id}).one_or_none()
        return None if row is None else self.record(row)

    def by_ids(self, connection: sa.Connection, ids: Sequence[str]) -> list[Record]:
        """Return those of the writers that exist, in any order."""
        return [self.record(row) for row in connection.execute(_BY_IDS, {"ids": ids}).all()]

    def everyone(self, connection: sa.Connection) -> list[Record]:
        return [self.record(row) for row in connection.execute(schema.writers.select()).all()]

    def lock(self, connection: sa.Connection, record: Record) -> Record:
        """Hold a writer to the transaction's end, and return them with their latest counters.

        Raises:
            Overtaken: They were erased, or their references changed, since `record` was read.
        """
        row = connection.execute(_LOCKED, {"writer": record.id}).one_or_none()
        if row is None or row.sealed != record.sealed:
            raise Overtaken
        return Record(record.id, record.name, record.cipher, record.rolls, *_state(row))

    def insert(self, connection: sa.Connection, record: Record) -> None:
        # The shared lock keeps a rotation from finishing while this row is still unseen.
        settings = self.locked_settings(connection, shared=True)
        tag = settings.tag(record.name)
        key = self.keyring.wrap(settings.key_id, record.cipher, key_place(record.id, tag))
        counters = {"accepted": 0, "mismatches": 0, "locked_until": 0}
        row = {"id": record.id, "tag": tag, "sealed": b"", **key, **counters}
        connection.execute(schema.writers.insert(), row)

    def update(self, connection: sa.Connection, writer_id: str, **columns: object) -> None:
        connection.execute(_UPDATE, {"writer": writer_id, **columns})

    def save_rolls(self, connection: sa.Connection, record: Record, rolls: list[Roll]) -> None:
        profile = {"name": record.name, "templates": [asdict(roll) for roll in rolls]}
        sealed = record.cipher.seal_json(profile, f"writer {record.id}")
        self.update(connection, record.id, sealed=sealed)

    def cipher(self, writer_id: str, tag: str, key_id: str, wrapped_key: bytes) -> Cipher:
        return self.keyring.unwrap(key_id, wrapped_key, key_place(writer_id, tag))

    def record(self, row: sa.Row[Any]) -> Record:
        cipher = self.cipher(row.id, row.tag, row.key_id, row.wrapped_key)
        profile = cipher.open_json(row.sealed, f"writer {row.id}")
        rolls = {roll["device"]: Roll(**roll) for roll in profile["templates"]}
        return Record(row.id, profile["name"], cipher, rolls, *_state(row))


def key_place(writer_id: str, tag: str) -> str:
    """Bind a writer's key to their name, so that nobody's row can be passed off as another's."""
    return f"key {writer_id} {tag}"


def _state(row: sa.Row[Any]) -> tuple[bytes, int, int, float]:
    return row.sealed, row.accepted, row.mismatches, row.locked_until
