"""Verification with a memory: of replays, of mismatches, and of what was answered.

The alignment runs with no lock held. Its verdict is then settled under the writer's lock, against
whatever other callers have committed since.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sqlalchemy as sa

from paraph.matching import Decision, Reason, check_usable, replay, threshold_for
from paraph.signature import Signature
from paraph.store import audit, retention, schema, templates
from paraph.store.database import retrying
from paraph.store.errors import IdempotencyConflict, NotEnrolled, NotFound
from paraph.store.history import History
from paraph.store.idempotency import Request
from paraph.store.names import checked_text, device_label, optional_text, writer_name
from paraph.store.policy import Policy
from paraph.store.records import Record, Roll
from paraph.store.vault import Settings, Vault


@dataclass(frozen=True)
class StoredDecision(Decision):
    """A decision that is in the audit. A locked one has a NaN score and distance.

    Attributes:
        context: The caller's own text, such as an order number.
        retry_after: For a locked one, the seconds until the writer may try again.
    """

    id: str
    context: str | None
    retry_after: float | None

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "StoredDecision":
        values = {name: value for name, value in fields.items() if name != "accepted"}
        values |= {name: math.nan for name in ("score", "distance") if fields[name] is None}
        values |= {"reason": Reason(fields["reason"]), "evidence": tuple(fields["evidence"])}
        return cls(**values)


@retrying
def verify(
    store: Vault,
    writer: str,
    probe: Signature,
    *,
    device: str | None = None,
    security: str | None = None,
    threshold: float | None = None,
    context: str | None = None,
    idempotency_key: str | None = None,
) -> StoredDecision:
    """Decide whether the writer wrote the probe. On return the decision is durable.

    Args:
        device: Which of the writer's templates to use. It may be left out if they have one.
        security, threshold: As in `Template.verify`.
        context: Text to keep with the decision, such as an order number.
        idempotency_key: For a day, the same call with the same key gets its first answer, where
            it would otherwise be a replay.

    Raises:
        UnusableSignature: The probe cannot be judged.
        UnknownWriter: They are not enrolled, or not yet on that device.
    """
    bar = threshold_for(security, threshold)
    check_usable(probe, "the probe")
    name, device = writer_name(writer), device_label(device)
    context = optional_text(context, "the context")
    with store.database.snapshot() as connection:
        settings, record = store.find(connection, name)
        history = (store.cache.get(record.id, History) or History()).caught_up(connection, record)
    request = Request.of(store, settings, idempotency_key, [probe], "verify", name, device, context)
    roll = _ready_roll(record, device, settings.policy)
    wait = record.retry_after(store.clock())
    own = None if wait else templates.load(store, record)
    decision = _judge(own, roll, history, probe, bar) if own else _locked(bar)
    sketch = replay.sketch(probe) if decision else None

    with store.database.writing() as connection:
        record = store.lock(connection, record)
        if request and (answer := request.first_answer(connection, record)):
            return _repeated(StoredDecision.from_dict(answer), bar)
        now, checked = store.clock(), history.accepted
        history = history.caught_up(connection, record)
        if wait := record.retry_after(now) or wait:
            decision = _locked(bar)
        elif history.accepted > checked and replay.copies(probe, history.sketches(checked)).any():
            decision = replace(decision, reason=Reason.REPLAY)

        if decision and sketch is not None:
            history = history.extended(connection, record, sketch)
            store.update(connection, record.id, accepted=history.accepted, mismatches=0)
        elif decision.reason is Reason.MISMATCH:
            _count_mismatch(store, connection, record, settings.policy)
        decision_id = _log(store, connection, settings, record, roll, decision, context)
        stored = StoredDecision(**vars(decision), id=decision_id, context=context, retry_after=wait)
        if settings.policy.probe_days and not wait:
            _keep_probe(connection, record, decision_id, probe, now)
        if request:
            request.keep(connection, record, stored.to_dict())
        if own:
            own.keep_distances(connection, record, roll)
        retention.sweep_if_due(store, connection, settings.policy)
    store.cache.put(record.id, history)
    return stored


def kept_probe(store: Vault, decision_id: str) -> Signature:
    """Return the probe of a decision, if the policy's `probe_days` still keeps it."""
    probes = schema.probes
    query = probes.select().where(probes.c.id == checked_text(decision_id, "an id"))
    with store.database.snapshot() as connection:
        oldest = store.clock() - store.settings(connection).policy.probe_seconds
        row = connection.execute(query.where(probes.c.at > oldest)).one_or_none()
        if row is None or (record := store.by_id(connection, row.writer_id)) is None:
            raise NotFound(f"no probe is kept for the decision {decision_id!r}")
    return record.cipher.open_ink(row.sealed, f"probe {row.id}")


def _ready_roll(record: Record, device: str | None, policy: Policy) -> Roll:
    roll = record.roll_for(device)
    if not roll.is_ready(policy):
        raise NotEnrolled(
            f"{record.name!r} has {len(roll.references)} of the {policy.min_references} "
            "references that verifying needs"
        )
    return roll


def _judge(
    own: templates.Templates, roll: Roll, history: History, probe: Signature, bar: float
) -> Decision:
    seen = np.concatenate((own.sketches_beside(roll.device), history.sketches()))
    return own.by_device[roll.device].verify(probe, threshold=bar, seen=seen)


def _repeated(first: StoredDecision, bar: float) -> StoredDecision:
    """The bar is no part of a request, so that a retry outlives a change of the service's level."""
    if first and first.score < bar:
        raise IdempotencyConflict("this idempotency key was used with a lower threshold")
    return first


def _locked(bar: float) -> Decision:
    return Decision(Reason.LOCKED, math.nan, bar, math.nan, ())


def _count_mismatch(
    vault: Vault, connection: sa.Connection, record: Record, policy: Policy
) -> None:
    """Only a match or an administrator resets the count: not time, a replay or a new reference."""
    mismatches = record.mismatches + 1
    seconds = policy.lock_after(mismatches)
    locked_until = vault.clock() + seconds if seconds else 0
    vault.update(connection, record.id, mismatches=mismatches, locked_until=locked_until)


def _log(
    vault: Vault,
    connection: sa.Connection,
    settings: Settings,
    record: Record,
    roll: Roll,
    decision: Decision,
    context: str | None,
) -> str:
    details = decision.to_dict() | {"device": roll.device, "method": vault.method.version}
    del details["accepted"], details["reason"]
    outcome = decision.reason.value
    return audit.log(
        vault, connection, settings, "verify", record, outcome=outcome, context=context, **details
    )


def _keep_probe(
    connection: sa.Connection, record: Record, decision_id: str, probe: Signature, now: float
) -> None:
    sealed = record.cipher.seal_ink(probe, f"probe {decision_id}")
    row = {"id": decision_id, "writer_id": record.id, "at": now, "sealed": sealed}
    connection.execute(schema.probes.insert(), row)
