"""Verification for a caller who may learn yes or no, and nothing of who is enrolled."""

import math
from dataclasses import dataclass
from functools import lru_cache

from paraph.errors import UnknownWriter, UnusableSignature
from paraph.matching import Reason, Template, check_usable, enroll
from paraph.methods import CalibratedMethod
from paraph.signature import Signature
from paraph.store import audit, retention
from paraph.store.database import retrying
from paraph.store.idempotency import Request
from paraph.store.names import device_label, optional_text, writer_name
from paraph.store.vault import Vault
from paraph.store.verifying import StoredDecision, verify


@dataclass(frozen=True)
class Verdict:
    """A decision with no score and no reason. The audit has both, under the same `id`."""

    id: str
    accepted: bool
    context: str | None

    def __bool__(self) -> bool:
        return self.accepted


def verify_discreetly(
    store: Vault,
    writer: str,
    probe: Signature,
    *,
    device: str | None = None,
    security: str | None = None,
    context: str | None = None,
    idempotency_key: str | None = None,
) -> Verdict:
    """Verify, and reject an unknown, unready or locked writer just as a mismatch, with like work.

    Raises:
        UnusableSignature: The probe cannot be judged, or has no time and was not accepted.
    """
    check_usable(probe, "the probe")
    name, device = writer_name(writer), device_label(device)
    context, key = optional_text(context, "the context"), idempotency_key
    try:
        decision = verify(
            store, name, probe, device=device, security=security, context=context,
            idempotency_key=key,
        )  # fmt: skip
    except (UnknownWriter, UnusableSignature) as error:
        outcome = "not_enrolled" if isinstance(error, UnknownWriter) else "untimed"
        decision = _turn_away(store, name, probe, device, context, key, outcome)
    if math.isnan(decision.distance):
        decoy(store.method, shape_only=probe.t is None).verify(probe)
    if probe.t is None and not decision:
        raise UnusableSignature(
            "the probe has no time, so it can match only a writer enrolled with shape_only; "
            "record the time, or give the device's sample rate"
        )
    return Verdict(decision.id, decision.accepted, context)


@lru_cache(maxsize=8)
def decoy(method: CalibratedMethod, *, shape_only: bool) -> Template:
    """Return a generated writer's template, which takes as long to ask as a real one."""
    from paraph.synthesis import Writer

    return enroll(Writer(0).signatures(5), method, shape_only=shape_only, check=False)


@retrying
def _turn_away(
    vault: Vault,
    name: str,
    probe: Signature,
    device: str | None,
    context: str | None,
    key: str | None,
    outcome: str,
) -> StoredDecision:
    """Audit an attempt that was not judged, and answer its retries as those of any other.

    It goes under its writer or, if nobody has the name yet, under the name's tag. Either way,
    erasing them finds it.
    """
    with vault.database.writing() as connection:
        settings, record = vault.search(connection, name)
        record = record and vault.lock(connection, record)
        claimed = None if record else settings.tag(name)
        request = Request.of(vault, settings, key, [probe], "verify", name, device, context)
        if request and (answer := request.first_answer(connection, record)):
            return StoredDecision.from_dict(answer)
        logged = audit.log(
            vault, connection, settings, "verify", record, outcome=outcome, context=context,
            claimed_tag=claimed,
        )  # fmt: skip
        decision = StoredDecision(Reason.MISMATCH, math.nan, 0, math.nan, (), logged, context, None)
        if request:
            request.keep(connection, record, decision.to_dict(), claimed)
        retention.sweep_if_due(vault, connection, settings.policy)
    return decision
