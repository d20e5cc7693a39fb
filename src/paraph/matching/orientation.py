"""Noticing a probe whose y axis points the other way from its references'."""

from paraph.formats.rows import flipped
from paraph.matching.decision import Decision, Reason
from paraph.matching.template import Template
from paraph.signature import Signature

_FAR_BETTER = 0.8  # The flipped probe's distance, as a share of the probe's.


def better_flipped(template: Template, probe: Signature, decision: Decision) -> bool:
    """Tell whether a mismatched probe comes far closer upside down. It is a hint, no decision."""
    if decision.reason is not Reason.MISMATCH:
        return False
    return template.verify(flipped(probe)).distance < _FAR_BETTER * decision.distance
