"""A writer's references, prepared for comparison."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low
from typing import TYPE_CHECKING, Any

import numpy as np

from paraph.errors import InvalidArgument, MethodError, UnusableSignature
from paraph.matching import replay
from paraph.matching.decision import Decision, Reason, threshold_for
from paraph.matching.quality import Quality, complexity
from paraph.matching.usability import check_usable
from paraph.methods import CalibratedMethod
from paraph.methods.calibration import Scale, closeness, spread
from paraph.signature import Evidence, Floats, Signature

if TYPE_CHECKING:
    from paraph.matching.explanation import Explanation


@dataclass(frozen=True)
class Prepared:
    """The references at one level of evidence."""

    encodings: Sequence[Any]
    between: Floats
    allowance: float
    scale: Scale

    def judge(self, to_references: Floats) -> tuple[float, float]:
        """Return the pooled distance and the score of a probe."""
        distance = float(closeness(to_references)) / self.allowance
        return distance, float(self.scale.score(distance))


class Template:
    """A writer's references, prepared. Made by `paraph.enroll`; threads may share one.

    Attributes:
        references: The enrolled signatures, whole.
        method: The method that judges probes, with its calibration.
        evidence: The most that a probe is judged on.
    """

    def __init__(
        self, references: Sequence[Signature], method: CalibratedMethod, evidence: Evidence
    ) -> None:
        if method.calibration is None:
            raise MethodError(
                f"these settings of {method.name} have no calibration, so their scores would mean "
                "nothing; fit one with paraph.calibrate or `paraph calibrate`"
            )
        if method.calibration.best_evidence is Evidence.SHAPE < evidence:
            raise MethodError(
                f"this {method.name} was calibrated on signatures with no time, so it judges "
                "shape alone; enrol with shape_only, or use another calibration"
            )
        self.references = tuple(references)
        self.method = method
        self.evidence = min(evidence, method.calibration.best_evidence)
        self.between: dict[Evidence, Floats] = {}  # Measured so far, or recalled by a store.
        self._calibration = method.calibration
        self._prepared: dict[Evidence, Prepared] = {}

    def verify(
        self,
        probe: Signature,
        *,
        security: str | None = None,
        threshold: float | None = None,
        seen: replay.Sketches | None = None,
    ) -> Decision:
        """Decide whether the template's writer wrote the probe.

        Args:
            security: "lenient", "standard" (the default) or "strict".
            threshold: The least score to accept, in place of a security level.
            seen: Sketches of earlier signatures. A copy of one is a replay, like a copy of a
                reference.

        Raises:
            UnusableSignature: The probe is too short, or has no time though the references do.
        """
        bar = threshold_for(security, threshold)
        check_usable(probe, "the probe")
        if seen is not None and not replay.are_sketches(seen):
            raise InvalidArgument("seen must be an array with one replay.sketch in each row")
        evidence = self.evidence_for(probe)
        if evidence is None:
            raise untimed(probe)
        prepared, method = self.prepared(evidence), self.method.method
        encoding = method.encode(evidence.restrict(probe))
        distance, score = prepared.judge(method.distances([encoding], prepared.encodings)[0])
        earlier = self.sketches if seen is None else np.concatenate((self.sketches, seen))
        if replay.copies(probe, earlier).any():
            reason = Reason.REPLAY
        else:
            reason = Reason.MATCH if bar <= score < math.inf else Reason.MISMATCH
        return Decision(reason, score, bar, distance, evidence.channels)

    def explain(
        self, probe: Signature, *, security: str | None = None, threshold: float | None = None
    ) -> "Explanation":
        """Verify, and return the decision with its edit scripts, whose costs add up to it."""
        from paraph.matching.explanation import Explanation

        return Explanation(self, probe, self.verify(probe, security=security, threshold=threshold))

    def evidence_for(self, probe: Signature) -> Evidence | None:
        """Return what this probe is judged on, or None if it would lower the bar to shape alone."""
        evidence = min(self.evidence, Evidence.shared_by([probe]))
        return evidence if evidence >= self.evidence.least else None

    def prepared(self, evidence: Evidence) -> Prepared:
        if evidence not in self._prepared:
            method = self.method.method
            encodings = [method.encode(evidence.restrict(each)) for each in self.references]
            if (between := self.between.get(evidence)) is None:
                between = method.distances(encodings, encodings, workers=os.cpu_count() or 1)
                self.between[evidence] = between
            self._prepared[evidence] = Prepared(
                encodings,
                between,
                float(self._calibration.poolings[evidence].allowance(between)),
                self._calibration.scale(evidence, len(encodings)),
            )
        return self._prepared[evidence]

    @cached_property
    def sketches(self) -> replay.Sketches:
        return np.stack([replay.sketch(reference) for reference in self.references])

    @cached_property
    def quality(self) -> Quality:
        """The template's consistency and complexity, with any warnings."""
        prepared = self.prepared(self.evidence)
        turns = median_low(map(complexity, self.references))
        if len(self.references) == 1:
            return Quality(None, turns)
        pooling = self._calibration.poolings[self.evidence]
        bounds = (pooling.least, pooling.typical, pooling.most)
        return Quality(float(np.interp(spread(prepared.between), bounds, (1, 0.5, 0))), turns)

    def __len__(self) -> int:
        return len(self.references)

    def __repr__(self) -> str:
        return f"<Template of {len(self)} references for {self.method.version}>"


def untimed(probe: Signature) -> UnusableSignature:
    return UnusableSignature(
        f"{probe.source or 'the probe'} has no time, but the references do; record the time, "
        "or give the device's sample rate (--rate) when reading the file"
    )
