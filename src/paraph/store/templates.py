"""Templates, derived from the stored references by whichever method the store was opened with."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sqlalchemy as sa

from paraph.matching import Template, enroll
from paraph.matching.replay import Sketches
from paraph.signature import Signature, steady_clock
from paraph.store import distances, history, schema
from paraph.store.errors import DamagedStore, Overtaken
from paraph.store.records import Record, Roll
from paraph.store.vault import Vault

_OWN = schema.references.select().where(schema.references.c.writer_id == sa.bindparam("writer"))
_ENCODING_BYTES = 12_000  # For each second of a reference, as measured for the learned method.


@dataclass(frozen=True)
class Templates:
    """A writer's templates by device. They hold while the writer's row has the same `sealed`."""

    sealed: bytes
    by_device: dict[str | None, Template]
    removed: Sketches
    stored: dict[str | None, int]  # How many of each one's matrices the store holds.

    @cached_property
    def size(self) -> int:
        references = [each for template in self.by_device.values() for each in template.references]
        return self.removed.nbytes + sum(map(_size, references))

    def sketches_beside(self, device: str | None) -> Sketches:
        """Return those of the other references: a copy is a replay under any device's label."""
        others = [each.sketches for label, each in self.by_device.items() if label != device]
        return np.concatenate([self.removed, *others])

    def keep_distances(self, connection: sa.Connection, record: Record, roll: Roll) -> None:
        """Store what a template has had to measure, if anything. The writer must be locked."""
        template = self.by_device[roll.device]
        if len(template.between) > self.stored[roll.device]:
            self.stored[roll.device] = len(template.between)
            distances.keep(connection, record, roll, template)


def cached(vault: Vault, record: Record) -> Templates | None:
    kept: Templates | None = vault.cache.get(record.id, Templates)
    return kept if kept and kept.sealed == record.sealed else None


def load(vault: Vault, record: Record) -> Templates:
    if kept := cached(vault, record):
        return kept
    with vault.database.snapshot() as connection:
        latest = vault.by_id(connection, record.id)
        if latest is None or latest.sealed != record.sealed:
            raise Overtaken
        return _derive(vault, connection, record)


def load_many(
    vault: Vault, connection: sa.Connection, records: list[Record]
) -> dict[str, Templates]:
    """Return templates by writer's id, in the snapshot that the records came from."""
    # Cached templates are taken first, since deriving the others may push them out.
    kept = [cached(vault, record) for record in records]
    return {
        record.id: own or _derive(vault, connection, record)
        for record, own in zip(records, kept, strict=True)
    }


def _derive(vault: Vault, connection: sa.Connection, record: Record) -> Templates:
    references = read_references(connection, record)
    removed = history.of_removed(connection, record)
    by_device = {device: of(vault, roll, references) for device, roll in record.rolls.items()}
    for device, template in by_device.items():
        distances.recall(connection, record, record.rolls[device], template)
    stored = {device: len(template.between) for device, template in by_device.items()}
    templates = Templates(record.sealed, by_device, removed, stored)
    vault.cache.put(record.id, templates)
    return templates


def of(vault: Vault, roll: Roll, references: Mapping[str, Signature]) -> Template:
    """The references passed the checks once, and a new model must not turn a writer out."""
    own = [references[each] for each in roll.references]
    return enroll(own, vault.method, shape_only=roll.shape_only, check=False)


def measured(vault: Vault, roll: Roll, references: Mapping[str, Signature]) -> Template:
    """Return a template with the matrix that most probes need, for the store to keep."""
    template = of(vault, roll, references)
    template.prepared(template.evidence)
    return template


def read_references(connection: sa.Connection, record: Record) -> dict[str, Signature]:
    """Return all of a writer's references by id, in a snapshot or under the writer's lock."""
    rows = connection.execute(_OWN, {"writer": record.id}).all()
    listed = {each for roll in record.rolls.values() for each in roll.references}
    if listed != {row.id for row in rows}:
        raise DamagedStore(f"the store has lost references of writer {record.id}; restore a backup")
    return {row.id: record.cipher.open_ink(row.sealed, f"reference {row.id}") for row in rows}


def write_references(connection: sa.Connection, record: Record, new: dict[str, Signature]) -> None:
    seal = record.cipher.seal_ink
    rows = [
        {"id": key, "writer_id": record.id, "sealed": seal(reference, f"reference {key}")}
        for key, reference in new.items()
    ]
    connection.execute(schema.references.insert(), rows)


def retire_references(connection: sa.Connection, record: Record, ids: list[str]) -> None:
    """Delete references, and keep their sketches so that a copy is still a replay."""
    references = read_references(connection, record)
    history.add_removed(connection, record, [references[each] for each in ids])
    connection.execute(schema.references.delete().where(schema.references.c.id.in_(ids)))


def _size(signature: Signature) -> int:
    values = len(signature) * (5 + len(signature.channels)) + 4 * len(signature.air or ())
    return 8 * values + int(_ENCODING_BYTES * steady_clock(signature)[-1])
