"""What the security levels do to measured writers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from paraph.evaluation import WriterDistances
from paraph.matching import Security, threshold_for
from paraph.methods.calibration import MAX_REFERENCES, Calibration
from paraph.signature import Evidence, Floats
from paraph.training.enrollments import enrollments


@dataclass(frozen=True)
class LevelCheck:
    """A security level's error rates, at one level of evidence and one number of references.

    Half the sets of references are runs, as one sitting gives, and half are drawn at random. A rate
    is None where there are no such probes.
    """

    evidence: str
    references: int
    security: str
    writers: int
    frr: float | None
    skilled_far: float | None
    random_far: float | None

    @property
    def holds(self) -> bool:
        """Whether no more skilled forgeries passed than the level's score stands for."""
        return (self.skilled_far or 0) <= 10 ** -threshold_for(self.security)


def check_levels(
    measured: Mapping[Evidence, Mapping[str, WriterDistances]],
    calibrations: Mapping[str, Calibration | None],
) -> tuple[LevelCheck, ...]:
    """Score each writer with their own entry in `calibrations`, which never saw them."""
    checks = []
    for evidence, writers in sorted(measured.items(), reverse=True):
        judged = [
            (writer, calibration)
            for name, writer in writers.items()
            if (calibration := calibrations[name]) and evidence in calibration.scales
        ]
        for count in range(1, MAX_REFERENCES + 1):
            scored = [_scores(*each, evidence, count) for each in judged]
            if scored := [each for each in scored if each]:
                checks += _checks(evidence, count, scored)
    return tuple(checks)


def _scores(
    writer: WriterDistances, calibration: Calibration, evidence: Evidence, count: int
) -> list[Floats]:
    """Return the genuine, skilled and random scores, or nothing if the writer has too few."""
    pooling, scale = calibration.poolings[evidence], calibration.scale(evidence, count)
    return [
        scale.score(distances).ravel()
        for drawn in enrollments([writer], count)
        for distances in (
            drawn.genuine(pooling),
            drawn.pooled(writer.skilled, pooling),
            drawn.pooled(writer.random, pooling),
        )
    ]


def _checks(evidence: Evidence, count: int, scored: Sequence[list[Floats]]) -> list[LevelCheck]:
    genuine, skilled, random = map(np.concatenate, zip(*scored, strict=True))
    checks = []
    for security in Security:
        bar = threshold_for(security)
        errors = (genuine < bar, skilled >= bar, random >= bar)
        rates = (float(each.mean()) if len(each) else None for each in errors)
        checks.append(LevelCheck(evidence.name.lower(), count, security.value, len(scored), *rates))
    return checks
