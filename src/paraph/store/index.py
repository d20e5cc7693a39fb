"""A process's copy of the store's summaries, which it brings up to date before each search."""

import threading

import sqlalchemy as sa

from paraph.matching.summaries import Summaries
from paraph.store import changes, summaries
from paraph.store.summaries import Counted
from paraph.store.vault import Vault


class Index:
    """The summaries of the ready templates, by writer's id. Threads may share one."""

    def __init__(self) -> None:
        self._summaries = Summaries()
        self._missing: set[str] = set()
        self._mark: changes.Mark | None = None
        self._min_references = 0
        self._lock = threading.Lock()

    def caught_up(self, vault: Vault) -> tuple[Summaries, list[str]]:
        """Return the summaries as of the latest commit, and the ids of writers who have none."""
        with self._lock, vault.database.snapshot() as connection:
            least = vault.settings(connection).policy.min_references
            later = self._mark and changes.since(connection, self._mark)
            if later is None or least != self._min_references:
                self._read_all(vault, connection, least)
            elif later:
                self._read_changed(vault, connection, {writer_id for _, writer_id in later})
                self._mark = later[-1]
            return self._summaries, list(self._missing)

    def forget(self, writer_id: str) -> None:
        self._summaries.put(writer_id, [])

    def _read_all(self, vault: Vault, connection: sa.Connection, min_references: int) -> None:
        self._summaries, self._missing, self._mark = Summaries(), set(), None
        self._min_references = min_references
        for writer_id, counted in summaries.read_all(vault, connection):
            self._put(writer_id, counted)
        self._mark = changes.latest(connection)

    def _read_changed(self, vault: Vault, connection: sa.Connection, ids: set[str]) -> None:
        present = summaries.read(vault, connection, ids)
        for writer_id in ids:
            self._put(writer_id, present.get(writer_id, []))
            if writer_id not in present:
                vault.cache.forget(writer_id)

    def _put(self, writer_id: str, counted: list[Counted] | None) -> None:
        ready = [each.summary for each in counted or () if each.references >= self._min_references]
        self._summaries.put(writer_id, ready)
        if counted is None:
            self._missing.add(writer_id)
        else:
            self._missing.discard(writer_id)
