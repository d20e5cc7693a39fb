"""Making the summaries and distances that a new model lacks, while the store stays in use."""

import logging
import random
import threading
from collections.abc import Iterator
from contextlib import suppress

from paraph.arguments import flag
from paraph.errors import ParaphError
from paraph.progress import Progress, reporter
from paraph.store import changes, distances, schema, summaries, templates
from paraph.store.errors import Overtaken
from paraph.store.vault import Vault

_BATCH = 32  # Writers to a transaction, and the most work that an interruption loses.
_log = logging.getLogger("paraph.store")


def reindex(
    store: Vault,
    *,
    drop_others: bool = False,
    progress: Progress | None = None,
) -> int:
    """Summarise the writers that the store's method has not, and return how many this call did.

    It can be cut short and called again, and processes that call it together share the work.

    Args:
        drop_others: Then delete what is kept for other methods, such as an earlier model.
    """
    drop_others, progress = flag("drop_others", drop_others), reporter(progress)
    missing, made = _missing(store), 0
    for done, count in enumerate(summarizing(store, missing), 1):
        made += count
        progress(min(done * _BATCH, len(missing)), len(missing))
    if drop_others:
        with store.database.writing() as connection:
            for table in (schema.summaries, schema.distances):
                connection.execute(table.delete().where(table.c.method != store.method.version))
    return made


def summarizing(vault: Vault, ids: list[str]) -> Iterator[int]:
    """Store the writers' summaries, and yield how many after each commit."""
    ids = random.SystemRandom().sample(ids, len(ids))  # So that rivals seldom take the same.
    for start in range(0, len(ids), _BATCH):
        yield _summarize(vault, ids[start : start + _BATCH])


class Reindexer:
    """The one thread that reindexes for an open store."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._lock = threading.Lock()

    def start(self, vault: Vault, ids: list[str] | None = None) -> None:
        with self._lock:
            if not (self._thread and self._thread.is_alive()):
                self._stopping.clear()
                self._thread = threading.Thread(target=self._run, args=(vault, ids), daemon=True)
                self._thread.start()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
            if self._thread:
                self._thread.join()

    def _run(self, vault: Vault, ids: list[str] | None) -> None:
        try:
            for _ in summarizing(vault, ids or _missing(vault)):
                if self._stopping.is_set():
                    return
        except ParaphError as error:
            _log.warning("Reindexing stopped, and the next search resumes it: %s", error)


def _missing(vault: Vault) -> list[str]:
    with vault.database.reading() as connection:
        return summaries.missing(vault, connection)


def _summarize(vault: Vault, ids: list[str]) -> int:
    with vault.database.snapshot() as connection:
        wanted = [key for key, own in summaries.read(vault, connection, ids).items() if own is None]
        records = sorted(vault.by_ids(connection, wanted), key=lambda record: record.id)
        inks = [templates.read_references(connection, record) for record in records]
    sealed = [
        summaries.seal(vault, record, record.rolls.values(), ink)
        for record, ink in zip(records, inks, strict=True)
    ]
    measured = [
        [(roll, templates.measured(vault, roll, ink)) for roll in record.rolls.values()]
        for record, ink in zip(records, inks, strict=True)
    ]
    made = []
    with vault.database.writing() as connection:
        for record, own, rolls in zip(records, sealed, measured, strict=True):
            with suppress(Overtaken):  # Erased, or summarised by whoever changed the references.
                vault.lock(connection, record)
                summaries.add(vault, connection, record, own)
                for roll, template in rolls:
                    distances.keep(connection, record, roll, template)
                made.append(record.id)
        if made:
            changes.announce(connection, made)
    return len(made)
