"""Explanations for an administrator. They show ink, so each is audited; nothing else changes."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from paraph.matching import Reason, threshold_for
from paraph.signature import Signature
from paraph.store import audit, templates
from paraph.store.audit import AuditRecord
from paraph.store.database import retrying
from paraph.store.errors import NotFound
from paraph.store.names import device_label, writer_name
from paraph.store.records import Record
from paraph.store.vault import Vault
from paraph.store.verifying import kept_probe

if TYPE_CHECKING:
    from paraph.matching.explanation import Explanation

_SAME_SCORE = 1e-3  # Another processor rounds differently.


@dataclass(frozen=True)
class StoredExplanation:
    """An explanation by a writer's present references and the store's present method.

    Attributes:
        references: Their ids, in the explanation's order.
        recorded: For a kept decision, its record in the audit.
    """

    explanation: "Explanation"
    writer: str
    device: str | None
    references: tuple[str, ...]
    recorded: AuditRecord | None

    @property
    def reproduced(self) -> bool | None:
        """Whether the method and the score are those of the kept decision, if there is one."""
        if self.recorded is None:
            return None
        then, now = self.recorded.details, self.explanation
        return (
            then["method"] == now.template.method.version
            and then["score"] is not None
            and math.isclose(then["score"], now.decision.score, abs_tol=_SAME_SCORE)
        )

    def to_dict(self) -> dict[str, Any]:
        return self.explanation.to_dict() | {
            "writer": self.writer,
            "device": self.device,
            "references": self.references,
            "recorded": self.recorded and self.recorded.to_dict(),
            "reproduced": self.reproduced,
        }


@retrying
def explain(
    store: Vault,
    writer: str,
    probe: Signature,
    *,
    device: str | None = None,
    security: str | None = None,
    threshold: float | None = None,
) -> StoredExplanation:
    """Explain a probe against a writer's template. It authenticates nobody.

    Locks and the history of accepted probes take no part, since a disputed probe is often in it.
    """
    with store.database.reading() as connection:
        _, record = store.find(connection, writer_name(writer))
    bar = threshold_for(security, threshold)
    return _explain(store, record, device_label(device), probe, bar, None)


@retrying
def explain_decision(store: Vault, decision_id: str) -> StoredExplanation:
    """Explain a decision whose probe is kept, at its own threshold.

    Raises:
        NotFound: Its probe or its audit record is not kept.
    """
    probe = kept_probe(store, decision_id)
    recorded = next(iter(audit.read(store, id=decision_id, limit=1)), None)
    with store.database.reading() as connection:
        record = recorded and recorded.writer_id and store.by_id(connection, recorded.writer_id)
    if not (recorded and record):
        raise NotFound(f"the audit no longer holds the decision {decision_id!r}")
    device, bar = recorded.details["device"], recorded.details["threshold"]
    return _explain(store, record, device, probe, bar, recorded)


def _explain(
    vault: Vault,
    record: Record,
    device: str | None,
    probe: Signature,
    bar: float,
    recorded: AuditRecord | None,
) -> StoredExplanation:
    from paraph.matching.explanation import Explanation

    roll = record.roll_for(device)
    own = templates.load(vault, record)
    template = own.by_device[roll.device]
    seen = None if recorded else own.sketches_beside(roll.device)
    decision = template.verify(probe, threshold=bar, seen=seen)
    if recorded and recorded.outcome == Reason.REPLAY:  # Only the history of that day could tell.
        decision = replace(decision, reason=Reason.REPLAY)
    explanation = Explanation(template, probe, decision)
    with vault.database.writing() as connection:
        record = vault.lock(connection, record)
        details: dict[str, Any] = {"device": roll.device, "decision": recorded and recorded.id}
        audit.log(vault, connection, vault.settings(connection), "explain", record, **details)
    return StoredExplanation(
        explanation, record.name, roll.device, tuple(roll.references), recorded
    )
