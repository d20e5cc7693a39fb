"""A short log of whose templates changed, by which each process keeps its summaries current."""

from typing import Any

import sqlalchemy as sa

from paraph.store.database import exclude_rivals
from paraph.store.schema import changes

Mark = tuple[int, str]  # A row of the log.

KEPT = 10_000  # Rows. A process that falls further behind reads all the summaries again.

_LAST = changes.select().order_by(changes.c.number.desc()).limit(1)
_FROM = changes.select().where(changes.c.number >= sa.bindparam("first")).order_by(changes.c.number)
_EXPIRED = changes.delete().where(changes.c.number <= sa.bindparam("last"))


def announce(connection: sa.Connection, writer_ids: list[str]) -> None:
    """Log a change. Do it last in the transaction, since other announcers wait for its commit.

    A database's own sequence would not do: a lower number could commit after a higher was read.
    """
    exclude_rivals(connection, "paraph changes")
    before = (latest(connection) or (0,))[0]
    rows: list[dict[str, Any]] = [
        {"number": number, "writer_id": each} for number, each in enumerate(writer_ids, before + 1)
    ]
    connection.execute(changes.insert(), rows)
    connection.execute(_EXPIRED, {"last": before + len(rows) - KEPT})


def latest(connection: sa.Connection) -> Mark | None:
    row = connection.execute(_LAST).one_or_none()
    return None if row is None else (row.number, row.writer_id)


def since(connection: sa.Connection, mark: Mark) -> list[Mark] | None:
    """Return the later changes, or None if the log no longer holds the mark."""
    rows = [(row.number, row.writer_id) for row in connection.execute(_FROM, {"first": mark[0]})]
    return rows[1:] if rows[:1] == [mark] else None
