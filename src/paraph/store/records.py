"""A writer's row, decrypted, and what callers are told of it."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from paraph.matching import Quality
from paraph.store.errors import NotEnrolled
from paraph.store.policy import Policy
from paraph.store.sealing import Cipher


@dataclass(frozen=True)
class Roll:
    """The references of one template. It is sealed with the name, so a lost one is noticed."""

    device: str | None
    references: list[str]  # Ids.
    shape_only: bool
    remaining: int  # References still to come before the enrolment is finished.

    def is_ready(self, policy: Policy) -> bool:
        return len(self.references) >= policy.min_references


@dataclass(frozen=True)
class Enrollment:
    """How far a writer's enrolment on one device has come.

    Attributes:
        references: Their ids, oldest first.
        ready: Whether probes can be verified against it.
        remaining: How many more references `enroll` takes. At 0 the enrolment is finished.
        quality: The template's, given by the calls that enrol.
    """

    writer: str
    device: str | None
    references: tuple[str, ...]
    shape_only: bool
    ready: bool
    remaining: int
    quality: Quality | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Enrollment":
        quality = fields["quality"] and Quality(**fields["quality"])
        return replace(cls(**fields), references=tuple(fields["references"]), quality=quality)


@dataclass(frozen=True)
class WriterStatus:
    """What a store holds of a writer.

    Attributes:
        id: The random id that the audit knows them by.
        mismatches: How many came in a row.
        retry_after: Seconds until their lock ends, or None.
    """

    writer: str
    id: str
    templates: tuple[Enrollment, ...]
    mismatches: int
    retry_after: float | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Record:
    """A writer at one moment. `sealed` differs after any change to their references."""

    id: str
    name: str
    cipher: Cipher
    rolls: dict[str | None, Roll] = field(default_factory=dict)
    sealed: bytes = b""
    accepted: int = 0
    mismatches: int = 0
    locked_until: float = 0.0

    def roll_for(self, device: str | None) -> Roll:
        """Return the template that a label names. Nothing stands in for a label that is unknown."""
        if device in self.rolls:
            return self.rolls[device]
        if device is None and len(self.rolls) == 1:
            return next(iter(self.rolls.values()))
        labels = ", ".join(repr(label) if label else "no label" for label in self.rolls)
        raise NotEnrolled(f"{self.name!r} is enrolled on these devices, so name one: {labels}")

    def ready_devices(self, policy: Policy) -> list[str | None]:
        return [device for device, roll in self.rolls.items() if roll.is_ready(policy)]

    def retry_after(self, now: float) -> float | None:
        return self.locked_until - now if now < self.locked_until else None

    def enrollment(self, roll: Roll, policy: Policy, quality: Quality | None = None) -> Enrollment:
        ids, ready = tuple(roll.references), roll.is_ready(policy)
        return Enrollment(
            self.name, roll.device, ids, roll.shape_only, ready, roll.remaining, quality
        )

    def status(self, policy: Policy, now: float) -> WriterStatus:
        templates = tuple(self.enrollment(roll, policy) for roll in self.rolls.values())
        return WriterStatus(self.name, self.id, templates, self.mismatches, self.retry_after(now))
