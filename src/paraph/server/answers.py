"""The answers that are not simply one of the store's own values."""

from dataclasses import dataclass

from paraph.matching import Reason
from paraph.store import ApiKey, Enrollment, Verdict


@dataclass(frozen=True)
class Decision(Verdict):
    """The whole decision. A locked one has no score or distance, but seconds to `retry_after`."""

    reason: Reason
    score: float | None
    threshold: float
    distance: float | None
    evidence: list[str]
    retry_after: float | None


@dataclass(frozen=True)
class Enrolled(Enrollment):
    """How far an enrolment has come, with any reasons why it may be easy to forge."""

    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, enrollment: Enrollment) -> "Enrolled":
        quality = enrollment.quality
        return cls(**vars(enrollment), warnings=quality.warnings if quality else ())


@dataclass(frozen=True)
class NewKey(ApiKey):
    """A key with its secret, which is never shown again."""

    secret: str
