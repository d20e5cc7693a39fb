"""Connections and transactions: all that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import sqlalchemy as sa
from platformdirs import user_data_path

from paraph.errors import InvalidArgument, MissingExtra
from paraph.store.disk import make_if_missing
from paraph.store.errors import DamagedStore, Overtaken, StoreUnavailable

Location = str | os.PathLike[str] | None
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_PATIENCE = 30  # Seconds to wait for a lock.
_PAUSE = 0.02  # Seconds between tries, where SQLite itself does not wait.
_ATTEMPTS = 25  # More than the references that rivals can add to one template.
# Transactions are begun by hand, so that a lone read costs one round trip.
_OPTIONS = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True, "pool_size": 8}


class Database:
    """A pool of connections, whose errors are all `StoreError`s. Threads may share one."""

    def __init__(self, location: Location) -> None:
        self.path: Path | None = None  # Of a SQLite file.
        text = _text(location)
        if "://" in text:
            url = _postgres_url(text)
            self.name = url.set(drivername="postgresql", query={}).render_as_string()
            self.engine = _postgres(url)
        else:
            self.path = Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (never raises)
            self.name = str(self.path)
            self.engine = _sqlite(self.path)
        # SQLite's own wait for its one writer is a series of ever longer sleeps.
        self._turn: AbstractContextManager[Any] = threading.Lock() if self.path else nullcontext()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Yield a connection on which each statement sees the latest commit."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except sa.exc.IntegrityError:
            raise Overtaken from None
        except sa.exc.TimeoutError:
            raise StoreUnavailable(f"{self.name}: every connection is in use") from None
        except sa.exc.DBAPIError as error:
            passing = error.connection_invalidated or isinstance(error, sa.exc.OperationalError)
            cause = str(error.orig).partition("\n")[0]
            raise (StoreUnavailable if passing else DamagedStore)(f"{self.name}: {cause}") from None

    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        """Yield a connection that sees one moment throughout, and holds up no writer."""
        return self._transaction("BEGIN" if self.path else "BEGIN ISOLATION LEVEL REPEATABLE READ")

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Yield a transaction that commits durably or not at all.

        On PostgreSQL it excludes others only from the rows that it selects for update.
        """
        begin = "BEGIN IMMEDIATE" if self.path else "BEGIN ISOLATION LEVEL READ COMMITTED"
        with self._turn, self._transaction(begin) as connection:
            yield connection

    @contextmanager
    def building(self) -> Iterator[sa.Connection]:
        """Yield a transaction that may make the database, and that no other builder overlaps."""
        if self.path:
            make_if_missing(self.path)
            self._use_write_ahead_log()
        with self.writing() as connection:
            exclude_rivals(connection, "paraph")
            yield connection

    def scrub(self) -> None:
        """Clear a SQLite file and its journal of deleted rows.

        SQLite zeroes a row that it deletes, but not the copies left when it moved the row between
        pages. Any table or index may hold some, so the whole file is rebuilt.
        """
        if self.path:
            with self.reading() as connection:
                try:
                    connection.exec_driver_sql("VACUUM")
                finally:  # On a full disk this still zeroes the rows, and gives the room back.
                    _empty_journal(connection)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        with self.reading() as connection, connection.begin():
            connection.exec_driver_sql(begin)
            yield connection

    def _use_write_ahead_log(self, attempts: int = _ATTEMPTS) -> None:
        try:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except StoreUnavailable:  # When two switch at once, SQLite fails one without waiting.
            if not attempts:
                raise
            time.sleep(_PAUSE)
            self._use_write_ahead_log(attempts - 1)


def exclude_rivals(connection: sa.Connection, name: str) -> None:
    """Hold a named lock until the write ends. SQLite needs none: it has one writer at a time."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(name))))


def retrying(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Start work again when what it read, before it took its lock, has since changed."""

    @wraps(work)
    def attempt(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for _ in range(_ATTEMPTS):
            try:
                return work(*args, **kwargs)
            except Overtaken:
                continue
        raise Overtaken

    return attempt


def _empty_journal(connection: sa.Connection) -> None:
    """SQLite waits for readers and writers, but not for another connection's checkpoint."""
    deadline = time.monotonic() + _PATIENCE
    while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
        if time.monotonic() > deadline:
            raise StoreUnavailable("a long read, such as a backup, is holding the journal")
        time.sleep(_PAUSE)


def _text(location: Location) -> str:
    if location is None:
        return os.environ.get("PARAPH_STORE") or str(user_data_path("paraph") / "signatures.db")
    text = os.fspath(location) if isinstance(location, str | os.PathLike) else ""
    if text in ("", ":memory:") or "\0" in text:
        raise InvalidArgument("a store's location is the path of a file, or a PostgreSQL URL")
    return text.removeprefix("sqlite:///")


def _sqlite(path: Path) -> sa.Engine:
    def connect() -> sqlite3.Connection:
        uri = f"{path.as_uri()}?mode=rw"  # Never makes the file.
        connection = sqlite3.connect(uri, timeout=_PATIENCE, uri=True, check_same_thread=False)
        connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;"
        )
        return connection

    return sa.create_engine("sqlite://", creator=connect, poolclass=sa.QueuePool, **_OPTIONS)


def _postgres_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InvalidArgument("a store's URL has the form postgresql://user:password@host/database")
    return url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})


def _postgres(url: sa.URL) -> sa.Engine:
    try:
        engine = sa.create_engine(url, pool_pre_ping=True, **_OPTIONS)
    except ImportError:
        raise MissingExtra("a store on PostgreSQL", "postgres") from None

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = '{_PATIENCE}s'")
        if connection.execute("SHOW synchronous_commit").fetchone() == ("off",):
            connection.execute("SET synchronous_commit = on")

    return engine
