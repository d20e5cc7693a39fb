"""Searching the store for a probe's writer. Only the shortlist's references are decrypted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import sqlalchemy as sa

from paraph.arguments import flag
from paraph.matching import Identification
from paraph.matching.search import Entries, Search
from paraph.matching.summaries import Summaries
from paraph.methods.protocol import Workers
from paraph.signature import Signature
from paraph.store import audit, schema, templates
from paraph.store.database import retrying
from paraph.store.errors import NotReady, Overtaken
from paraph.store.names import optional_text
from paraph.store.records import Record
from paraph.store.reindexing import summarizing
from paraph.store.vault import Vault

if TYPE_CHECKING:
    from paraph.store.store import Store

WAITED_FOR = 200  # Writers with no summary that a search makes up for itself, in a few seconds.


@dataclass(frozen=True)
class StoredIdentification(Identification):
    """A search that is in the audit, with the caller's own text."""

    id: str
    context: str | None


@retrying
def identify(
    store: "Store",
    probe: Signature,
    *,
    security: str | None = None,
    threshold: float | None = None,
    top: int = 5,
    exhaustive: bool = False,
    workers: Workers = 1,
    context: str | None = None,
) -> StoredIdentification:
    """Find who wrote the probe, as `Gallery.identify` does, and change no writer.

    This is a search, with no check for replays or locks: only `verify` authenticates a writer.

    Raises:
        NotReady: Summaries are being made for a new model. An exhaustive search needs none.
    """
    search = Search(probe, security, threshold, top, workers)
    context = optional_text(context, "the context")
    fetch = _Fetch(store, search)
    if flag("exhaustive", exhaustive):
        with store.database.reading() as connection:
            everyone = connection.scalars(sa.select(schema.writers.c.id)).all()
        found = search.exhaustively(everyone, fetch)
    else:
        found = search.by_shortlist(_all_summaries(store), fetch)
    with store.database.writing() as connection:
        named = fetch.records[found.writer] if found.writer is not None else None
        search_id = audit.log(
            store,
            connection,
            store.settings(connection),
            "identify",
            named and store.lock(connection, named),
            outcome="named" if found else "nobody",
            context=context,
            score=found.candidates[0].score if found else None,
            method=store.method.version,
        )
    return StoredIdentification(found.writer, found.candidates, search_id, context)


def _all_summaries(store: "Store") -> Summaries:
    """A search that left a writer out could name another in their place, so none is left out."""
    summaries, missing = store.index.caught_up(store)
    if len(missing) > WAITED_FOR:
        store.reindexer.start(store, missing)
        raise NotReady(len(missing))
    if missing:
        sum(summarizing(store, missing))
        summaries, still_missing = store.index.caught_up(store)
        if not set(missing).isdisjoint(still_missing):
            raise Overtaken
    return summaries


class _Fetch:
    """Gives a search the ready templates of writers by id, and keeps the records of its leads."""

    def __init__(self, vault: Vault, search: Search) -> None:
        self._vault, self._search = vault, search
        self.records: dict[str, Record] = {}

    def __call__(self, ids: Sequence[str]) -> Entries:
        with self._vault.database.snapshot() as connection:
            policy = self._vault.settings(connection).policy
            ready = {
                record.id: (record, devices)
                for record in self._vault.by_ids(connection, ids)
                if (devices := record.ready_devices(policy))
            }
            own = templates.load_many(self._vault, connection, [each for each, _ in ready.values()])
        self.records = {name: self.records[name] for name in self._search.leads}
        entries = {}
        for record, devices in ready.values():
            if self.records.setdefault(record.name, record) is not record:
                raise Overtaken  # The name was erased and enrolled again during the search.
            entries[record.name] = [own[record.id].by_device[device] for device in devices]
        return entries
