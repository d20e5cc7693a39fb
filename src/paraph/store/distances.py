"""The references' distances to each other, which are kept since they grow as their number squared.

A row holds one matrix, under a tag of the references' ids and the level of evidence. References
never change, so a row is either right or not found, and what is not found is measured again.
"""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import sqlalchemy as sa

from paraph.matching import Template
from paraph.methods.protocol import Storable
from paraph.signature import Evidence
from paraph.store.errors import DamagedStore
from paraph.store.records import Record, Roll
from paraph.store.schema import distances

_STORED = np.dtype("<f8")  # Whole, so that no score differs from a fresh template's.

_OWN = distances.c.writer_id == sa.bindparam("writer")
_METHOD = distances.c.method == sa.bindparam("version")
_TAGGED = distances.c.tag.in_(sa.bindparam("tags", expanding=True))
_READ = sa.select(distances.c.tag, distances.c.sealed).where(_OWN, _METHOD)
_REPLACED = distances.delete().where(_OWN, _METHOD, _TAGGED)
_OUTDATED = distances.delete().where(_OWN, ~_TAGGED)


def recall(connection: sa.Connection, record: Record, roll: Roll, template: Template) -> None:
    """Give a template the matrices that are kept for it."""
    version, count = template.method.version, len(template)
    rows = connection.execute(_READ, {"writer": record.id, "version": version}).all()
    levels = _levels(record, roll)
    for tag, sealed in rows:
        if tag in levels:
            with suppress(DamagedStore):  # The references give it anew, so nothing is lost.
                content = record.cipher.open(sealed, _place(version, tag))
                template.between[levels[tag]] = np.frombuffer(content, _STORED).reshape(count, -1)


def keep(connection: sa.Connection, record: Record, roll: Roll, template: Template) -> None:
    """Store the matrices that a template has. The writer must be locked."""
    if not isinstance(template.method.method, Storable):
        return  # Only a built-in method's version is sure to change when its distances do.
    version = template.method.version
    sealed = {
        tag: record.cipher.seal(between.astype(_STORED).tobytes(), _place(version, tag))
        for tag, level in _levels(record, roll).items()
        if (between := template.between.get(level)) is not None
    }
    connection.execute(_REPLACED, {"writer": record.id, "version": version, "tags": list(sealed)})
    own = {"writer_id": record.id, "method": version}
    rows = [own | {"tag": tag, "sealed": each} for tag, each in sealed.items()]
    connection.execute(distances.insert(), rows)


def drop_outdated(connection: sa.Connection, record: Record, rolls: Iterable[Roll]) -> None:
    """Delete every method's matrices but those of these templates."""
    tags = [tag for roll in rolls for tag in _levels(record, roll)]
    connection.execute(_OUTDATED, {"writer": record.id, "tags": tags})


def _levels(record: Record, roll: Roll) -> dict[str, Evidence]:
    return {record.cipher.tag("distances", roll.references, level): level for level in Evidence}


def _place(version: str, tag: str) -> str:
    return f"distances {version} {tag}"
