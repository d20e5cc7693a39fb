"""The sketches that catch replays: of a writer's accepted probes, and of removed references.

They are sealed a page at a time, so that adding one rewrites little and reading all opens few.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import sqlalchemy as sa

from paraph.matching.replay import SKETCH_SIZE, Sketches, sketch
from paraph.signature import Signature
from paraph.store.errors import DamagedStore
from paraph.store.records import Record
from paraph.store.schema import sketches

KEPT = 1000
_PAGE = 25  # Sketches.
_REMOVED = -1  # The page of removed references, which no number of probes pushes out.

_OWN = sketches.c.writer_id == sa.bindparam("writer")
_ONE = _OWN & (sketches.c.page == sa.bindparam("number"))
_SPAN = _OWN & sketches.c.page.between(sa.bindparam("first"), sa.bindparam("last"))
_READ = sketches.select().where(_SPAN).order_by(sketches.c.page)
_INSERT = sketches.insert()
_UPDATE = sketches.update().where(_ONE)
_DELETE = sketches.delete().where(_ONE)


@dataclass(frozen=True)
class History:
    """The sketches of a writer's last `KEPT` accepted probes, of the `accepted` so far."""

    accepted: int = 0
    content: bytes = b""

    @property
    def size(self) -> int:
        return 500 + len(self.content)

    def sketches(self, since: int = 0) -> Sketches:
        return _stacked(self._last(self.accepted - since))

    def caught_up(self, connection: sa.Connection, record: Record) -> "History":
        """Return the history as of `record`, reading only the pages that hold something new."""
        if record.accepted == self.accepted:
            return self
        if record.accepted < self.accepted:  # Another thread cached a later one.
            return History().caught_up(connection, record)
        start = max(self.accepted, record.accepted - KEPT)
        pages = _read(connection, record, start // _PAGE, (record.accepted - 1) // _PAGE)
        wanted = (record.accepted - start) * SKETCH_SIZE
        fresh = pages[start % _PAGE * SKETCH_SIZE :][:wanted]
        if len(fresh) != wanted:
            raise DamagedStore(f"the store has lost sketches of writer {record.id}")
        return History(record.accepted, _newest(self.content + fresh))

    def extended(self, connection: sa.Connection, record: Record, new: Sketches) -> "History":
        """Store one more sketch. The writer must be locked, and this history caught up."""
        page, filled = divmod(self.accepted, _PAGE)
        _write(connection, record, page, self._last(filled), new.tobytes())
        if not filled and (oldest := page - KEPT // _PAGE - 1) >= 0:
            connection.execute(_DELETE, {"writer": record.id, "number": oldest})
        return History(self.accepted + 1, _newest(self.content + new.tobytes()))

    def _last(self, count: int) -> bytes:
        return self.content[-count * SKETCH_SIZE :] if count else b""


def of_removed(connection: sa.Connection, record: Record) -> Sketches:
    return _stacked(_read(connection, record, _REMOVED, _REMOVED))


def add_removed(connection: sa.Connection, record: Record, removed: Iterable[Signature]) -> None:
    new = b"".join(sketch(reference).tobytes() for reference in removed)
    _write(connection, record, _REMOVED, of_removed(connection, record).tobytes(), new)


def _read(connection: sa.Connection, record: Record, first: int, last: int) -> bytes:
    rows = connection.execute(_READ, {"writer": record.id, "first": first, "last": last}).all()
    return b"".join(record.cipher.open(row.sealed, f"sketches {row.page}") for row in rows)


def _write(connection: sa.Connection, record: Record, page: int, old: bytes, new: bytes) -> None:
    sealed = record.cipher.seal(_newest(old + new), f"sketches {page}")
    if old:
        connection.execute(_UPDATE, {"writer": record.id, "number": page, "sealed": sealed})
    else:
        connection.execute(_INSERT, {"writer_id": record.id, "page": page, "sealed": sealed})


def _newest(content: bytes) -> bytes:
    return content[-KEPT * SKETCH_SIZE :]


def _stacked(content: bytes) -> Sketches:
    return np.frombuffer(content, np.int8).reshape(-1, SKETCH_SIZE)
