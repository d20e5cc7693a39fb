"""Searching the store for a probe's writer. It aligns the probe with every ready template."""

from dataclasses import dataclass

from paraph.matching import Gallery, Identification, Template, check_usable
from paraph.methods.protocol import Workers
from paraph.signature import Signature
from paraph.store import audit, templates
from paraph.store.database import retrying
from paraph.store.names import optional_text
from paraph.store.policy import Policy
from paraph.store.records import Record
from paraph.store.vault import Vault


@dataclass(frozen=True)
class StoredIdentification(Identification):
    """A search that is in the audit, with the caller's own text."""

    id: str
    context: str | None


@retrying
def identify(
    store: Vault,
    probe: Signature,
    *,
    security: str | None = None,
    threshold: float | None = None,
    top: int = 5,
    workers: Workers = 1,
    context: str | None = None,
) -> StoredIdentification:
    """Find who wrote the probe, as `Gallery.identify` does, and write only an audit record.

    This is a search, with no check for replays or locks: only `verify` authenticates a writer.
    """
    check_usable(probe, "the probe")
    context = optional_text(context, "the context")
    with store.database.snapshot() as connection:
        settings = store.settings(connection)
        records = {record.name: record for record in store.everyone(connection)}
    gallery = _gallery(store, list(records.values()), settings.policy)
    found = gallery.identify(
        probe, security=security, threshold=threshold, top=top, workers=workers
    )
    with store.database.writing() as connection:
        named = None if found.writer is None else store.lock(connection, records[found.writer])
        search_id = audit.log(
            store,
            connection,
            settings,
            "identify",
            named,
            outcome="named" if found else "nobody",
            context=context,
            score=found.candidates[0].score if found else None,
            method=store.method.version,
        )
    return StoredIdentification(found.writer, found.candidates, search_id, context)


def _gallery(vault: Vault, records: list[Record], policy: Policy) -> Gallery:
    # Cached templates are taken first, since loading the others may push them out.
    kept = {record.id: templates.cached(vault, record) for record in records}
    ready: dict[str, list[Template]] = {}
    for record in records:
        if devices := [device for device, roll in record.rolls.items() if roll.is_ready(policy)]:
            own = kept[record.id] or templates.load(vault, record)
            ready[record.name] = [own.by_device[device] for device in devices]
    return Gallery(ready)
