"""Each writer's summaries, sealed in one row for each method that has summarised them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from paraph.matching.summaries import Summary
from paraph.signature import Signature
from paraph.store.errors import DamagedStore
from paraph.store.records import Record, Roll
from paraph.store.schema import summaries, writers
from paraph.store.vault import Vault

_PAGE = 2_000  # Writers in memory at once.

_JOINED = writers.outerjoin(
    summaries,
    (summaries.c.writer_id == writers.c.id) & (summaries.c.method == sa.bindparam("version")),
)
_READ = sa.select(
    writers.c.id, writers.c.tag, writers.c.key_id, writers.c.wrapped_key, summaries.c.sealed
).select_from(_JOINED)
_SOME = _READ.where(writers.c.id.in_(sa.bindparam("ids", expanding=True)))
_NEXT = _READ.where(writers.c.id > sa.bindparam("after")).order_by(writers.c.id).limit(_PAGE)
_MISSING = sa.select(writers.c.id).select_from(_JOINED).where(summaries.c.writer_id.is_(None))
_OWN = summaries.delete().where(summaries.c.writer_id == sa.bindparam("writer"))
_ONE = _OWN.where(summaries.c.method == sa.bindparam("version"))


class Counted(NamedTuple):
    """A template's summary, with its number of references, which tells whether it is ready."""

    references: int
    summary: Summary


def seal(
    vault: Vault, record: Record, rolls: Iterable[Roll], references: Mapping[str, Signature]
) -> bytes:
    """Summarise each template as signed bytes: its references' count, `shape_only`, the vector."""
    rows = []
    for roll in rolls:
        own = [references[each] for each in roll.references]
        vector = Summary.of(own, vault.method.method, roll.shape_only).vector
        rows.append(bytes([len(own), roll.shape_only]) + vector.tobytes())
    return record.cipher.seal(bytes([len(rows)]) + b"".join(rows), _place(vault))


def replace(vault: Vault, connection: sa.Connection, record: Record, sealed: bytes) -> None:
    """Store the summaries of changed references, which outdate those of every method."""
    connection.execute(_OWN, {"writer": record.id})
    _insert(vault, connection, record, sealed)


def add(vault: Vault, connection: sa.Connection, record: Record, sealed: bytes) -> None:
    """Store the summaries of unchanged references, beside those of other methods."""
    connection.execute(_ONE, {"writer": record.id, "version": vault.method.version})
    _insert(vault, connection, record, sealed)


def missing(vault: Vault, connection: sa.Connection) -> list[str]:
    """Return the ids of the writers that the store's method has not summarised."""
    return list(connection.scalars(_MISSING, {"version": vault.method.version}))


def read(
    vault: Vault, connection: sa.Connection, ids: Collection[str]
) -> dict[str, list[Counted] | None]:
    """Return the summaries of those writers that exist, and None where they must be made."""
    rows = connection.execute(_SOME, {"version": vault.method.version, "ids": list(ids)}).all()
    return {row.id: _opened(vault, *row) for row in rows}


def read_all(vault: Vault, connection: sa.Connection) -> Iterator[tuple[str, list[Counted] | None]]:
    page = {"version": vault.method.version, "after": ""}
    while rows := connection.execute(_NEXT, page).all():
        yield from ((row.id, _opened(vault, *row)) for row in rows)
        page["after"] = rows[-1].id


def _opened(
    vault: Vault, writer_id: str, tag: str, key_id: str, wrapped_key: bytes, sealed: bytes | None
) -> list[Counted] | None:
    if sealed is not None:
        cipher, method = vault.cipher(writer_id, tag, key_id, wrapped_key), vault.method.method
        with suppress(DamagedStore):  # The references make it anew, so nothing is lost.
            content = cipher.open(sealed, _place(vault))
            rows = np.frombuffer(content, np.int8, offset=1).reshape(content[0], -1)
            return [Counted(int(row[0]), Summary(method, bool(row[1]), row[2:])) for row in rows]
    return None


def _insert(vault: Vault, connection: sa.Connection, record: Record, sealed: bytes) -> None:
    row = {"writer_id": record.id, "method": vault.method.version, "sealed": sealed}
    connection.execute(summaries.insert(), row)


def _place(vault: Vault) -> str:
    return f"summaries {vault.method.version}"
